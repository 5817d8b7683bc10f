// Pieces of the page. Text only ever enters it as text nodes, never as markup.

export const SURE = 0.8; // a link below this confidence is marked as doubtful

const CANDIDATES = 6;
const OMIM_SHOWN = 2;
const OBO = "https://purl.obolibrary.org/obo/";
const SITES = new Map(Object.entries({
  DOID: `${OBO}DOID_`,
  EFO: "https://www.ebi.ac.uk/efo/EFO_",
  HP: `${OBO}HP_`,
  ICD10CM: "https://purl.bioontology.org/ontology/ICD10CM/",
  MESH: "https://meshb.nlm.nih.gov/record/ui?ui=",
  MONDO: `${OBO}MONDO_`,
  NCIT: `${OBO}NCIT_`,
  OMIM: "https://omim.org/entry/",
  ORPHANET: "https://www.orpha.net/en/disease/detail/",
  UMLS: "https://uts.nlm.nih.gov/uts/umls/concept/",
}));
const EXCLUSIONS = { negated: "negated", family: "family history" };

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const button = (className, onclick, ...children) =>
  element("button", { className, onclick }, ...children);

export const note = (...children) => element("span", { className: "note" }, ...children);

function idLink(id) {
  const [, prefix, code] = id.match(/^(\w+):(.+)/) ?? [];
  const site = SITES.get(prefix?.toUpperCase());
  if (!site) return element("span", { className: "id" }, id);
  const href = site + encodeURIComponent(code);
  return element("a", { className: "id", href, target: "_blank", rel: "noreferrer" }, id);
}

export const flag = (text, title = "") => element("span", { className: "flag", title }, text);

/** A concept's name and ids, the name that matched, and, once they arrive, its parents. */
function conceptView(service, { id, name, matched, xrefs, assertion, relation, qualifiers }) {
  const omim = xrefs.filter((xref) => xref.startsWith("OMIM:") && xref !== id);
  const rest = omim.splice(OMIM_SHOWN).map(idLink);
  const unfold = () => more.replaceWith(...rest);
  const more = rest.length > 0 && button("id", unfold, `+${rest.length}`);
  const title = [element("strong", {}, name), ...[id, ...omim].map(idLink), more,
    assertion === "uncertain" && flag("uncertain", "The mention only suspects it"),
    relation === "broader" && flag("broader", "This concept says less than the mention does")];
  const parents = element("span", { className: "note parents" });
  service.concept(id).then((found) => {
    const names = (found?.parents ?? []).map((parent) => parent.name ?? parent.id).join(" · ");
    parents.title = names;
    parents.textContent = names && `under ${names}`;
  });
  const hit = matched !== name && note("matched ", element("q", {}, matched));
  const aside = qualifiers?.length > 0 && note("set aside ", element("q", {}, qualifiers.join("; ")));
  return element("div", { className: "concept" },
    element("div", { className: "title" }, ...title),
    element("div", { className: "details" }, hit, aside, parents));
}

function excludedView({ id, name, assertion }) {
  return element("div", { className: "concept excluded title" },
    element("s", {}, name), idLink(id), flag(EXCLUSIONS[assertion], "Not part of the answer"));
}

/** A link's concepts or the reason that it has none, and then what it excludes. */
export function answerView(service, { parts, reason, corrected, candidates, excluded, roll_up }) {
  const near = ["no good match", "no mapping", "ambiguous"].includes(reason) && candidates[0];
  const none = element("div", { className: "concept note" },
    corrected ? "No concept" : `No concept: ${reason}`, near && `; the nearest is ${near.name}`);
  const groups = roll_up?.length > 0 && note(`Rolls up to ${roll_up.map((g) => g.name).join(" · ")}`);
  const answer = parts.length ? parts.map((part) => conceptView(service, part)) : [none];
  return [...answer, groups, ...excluded.map(excludedView)];
}

export function confidenceView(value) {
  const meter = element("meter", { value, low: SURE / 2, high: SURE, optimum: 1, ariaHidden: true });
  return element("span", { className: "confidence" }, meter, `${Math.floor(value * 100)}%`);
}

/** Other candidates for a mention, and a box to find more. It calls `choose` with the new parts. */
export function pickerView(service, text, parts, limit, choose) {
  const list = element("ul");
  const box = element("input", {
    type: "search",
    placeholder: "Search by another name, or enter an id",
    ariaLabel: "Search for a concept",
    maxLength: limit,
    spellcheck: false,
    oninput: fill,
  });

  function item({ id, name, matched, xrefs }) {
    const plain = { id, name, matched, xrefs, assertion: "present", relation: "exact", qualifiers: [] };
    const candidate = parts.find((part) => part.id === id) ?? plain;
    const others = parts.filter((part) => part.id !== id);
    const chosen = others.length < parts.length;
    const verb = chosen && !others.length ? "Confirm" : "Use";
    const add = !chosen && others.length > 0
      && button("add", () => choose([...parts, candidate]), "Add");
    return element("li", { className: chosen ? "chosen" : "" },
      conceptView(service, candidate), add, button("use", () => choose([candidate]), verb));
  }

  async function fill() {
    const typed = box.value;
    const found = await service.candidates(typed.trim().toWellFormed() || text, CANDIDATES);
    if (typed === box.value) list.replaceChildren(...found.map(item));
  }

  fill();
  const all = parts.length > 1 && button("", () => choose(parts), "Confirm these concepts");
  const none = button("none", () => choose([]), "No concept");
  return element("div", { className: "picker" }, list, element("div", {}, box, all, none));
}
