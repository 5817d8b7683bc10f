// The table that is downloaded. Its columns are those that `nosolink link` adds, and `corrected`.

const RESULT = ["concept_id", "concept_name", "confidence", "matched_name", "xrefs"];
const DETAILS = ["reason", "assertion", "relation", "qualifiers", "excluded"];
const SPAN = ["start", "end", "mention", "assertion"];
const ROLL_UP = ["roll_up", "roll_up_name"];

const joined = (items, key) => items.flatMap((item) => item[key]).join("|");

function cells(link) {
  const { text, start, end, assertion, confidence, reason, corrected } = link;
  const { parts = [], excluded = [], roll_up = [] } = link;
  const qualifiers = parts.map((part) => part.qualifiers.join("; "));
  return {
    start,
    end,
    mention: text,
    concept_id: joined(parts, "id"),
    concept_name: joined(parts, "name"),
    confidence,
    matched_name: joined(parts, "matched"),
    xrefs: joined(parts, "xrefs"),
    corrected: corrected ? "yes" : "",
    reason,
    assertion: assertion ?? joined(parts.length ? parts : excluded, "assertion"),
    relation: joined(parts, "relation"),
    qualifiers: qualifiers.some(Boolean) ? qualifiers.join("|") : "",
    excluded: joined(excluded, "id"),
    roll_up: joined(roll_up, "id"),
    roll_up_name: joined(roll_up, "name"),
  };
}

/** With `spans`, the links are annotations, and their offsets come first. */
export function table(links, { rolledUp, spans }) {
  const rest = [...RESULT, "corrected", ...DETAILS, ...(rolledUp ? ROLL_UP : [])];
  const header = [...new Set([...(spans ? SPAN : ["mention"]), ...rest])];
  return [header, ...links.map(cells).map((row) => header.map((name) => row[name] ?? ""))];
}
