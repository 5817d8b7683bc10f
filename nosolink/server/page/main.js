// The page's state: the lines typed, their links, and the curator's corrections. None is stored.

import * as api from "./api.js";
import { download } from "./csv.js";
import { SURE, button, conceptView, confidenceView, element, note, pickerView } from "./view.js";

const BATCH = 1000; // mentions a request
const PAGE = 50; // rows drawn at first
const PAUSE = 80; // milliseconds of typing that are waited out
const COLUMNS = ["concept_id", "concept_name", "confidence", "matched_name", "xrefs"];
const EXAMPLES = [
  "Wilson's disease",
  "breast and ovarian cancer",
  "pnuemonia",
  "high blood pressure",
  "weak heart muscle",
  "ibuprofen",
];

const $ = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");

const links = new Map(); // mention -> the service's row
const corrections = new Map(); // mention -> the chosen concepts
let lines = [];
let limit; // characters in a mention
let open = null; // the mention whose candidates are shown
let shown = PAGE;
let unsaved = false;
let timer;

const partsOf = (text) => corrections.get(text) ?? links.get(text)?.parts ?? [];
// An index learns what a mention means, so "no concept" shows in the table alone.
const addable = () => [...corrections].filter(([, parts]) => parts.length);
const tooLong = (text) => [...text].length > limit;
const doubtful = (text) => !corrections.has(text) && !(links.get(text)?.confidence >= SURE);

/** Link the lines that are new. A later call takes over from this one. */
async function update() {
  const typed = $("mentions").value;
  const fresh = typed.toWellFormed().replace(/\n$/, "").split("\n").map((line) => line.trim());
  const mentions = [...new Set(fresh)].filter((text) => text && !tooLong(text));
  const waiting = mentions.filter((text) => !links.has(text));
  while (waiting.length) {
    if (waiting.length > BATCH) $("summary").textContent = `${count(waiting.length)} to go…`;
    for (const row of await api.link(waiting.splice(0, BATCH))) links.set(row.text, row);
    if (typed !== $("mentions").value) return;
  }
  lines = fresh;
  open = mentions.length === 1 && !corrections.has(mentions[0]) ? mentions[0] : null;
  $("problem").hidden = true;
  draw();
}

function draw() {
  const mentions = [...new Set(lines)].filter(Boolean);
  const listed = $("doubtful").checked ? mentions.filter(doubtful) : mentions;
  const linked = mentions.filter((text) => partsOf(text).length).length;
  const doubts = mentions.filter(doubtful).length;
  $("summary").textContent = mentions.length
    ? `${count(linked)} of ${count(mentions.length)} linked · ${count(doubts)} doubtful`
    : "";
  $("empty").hidden = mentions.length > 0;
  $("results").hidden = $("save-table").disabled = !mentions.length;
  $("save-corrections").disabled = !addable().length;
  $("save-corrections").dataset.count = addable().length || "";
  $("results").replaceChildren($("results").tHead, ...listed.slice(0, shown).map(rowView));
  $("more").hidden = listed.length <= shown;
  $("more").textContent = `Show more (${count(listed.length - shown)} left)`;
}

function rowView(text, position) {
  const [link, parts, corrected] = [links.get(text), partsOf(text), corrections.has(text)];
  const cell = (...children) => element("td", {}, ...children);
  const row = (...cells) => element("tr", {}, ...cells);
  if (!link) {
    const why = note(`Not linked: longer than ${count(limit)} characters`);
    return element("tbody", {}, row(cell(`${text.slice(0, 60)}…`), cell(why), cell(), cell()));
  }

  function redraw(opened) {
    open = opened;
    draw();
    $("results").tBodies[position]?.querySelector(".change")?.focus();
  }

  function choose(chosen) {
    if (chosen) corrections.set(text, chosen);
    else corrections.delete(text);
    unsaved = corrections.size > 0;
    redraw(null);
  }

  const [nearest] = link.candidates;
  const none = note("No concept", !corrected && nearest && `; the nearest is ${nearest.name}`);
  const undo = button("undo", () => choose(null), "Undo");
  const mark = corrected
    ? element("span", { className: "corrected" }, "Your choice", undo)
    : parts.length > 0 && confidenceView(link.confidence);
  const isOpen = open === text;
  const change = button("change", () => redraw(isOpen ? null : text), isOpen ? "Close" : "Change");
  change.ariaExpanded = isOpen;
  return element("tbody", { className: isOpen ? "open" : "" },
    row(
      cell(text),
      cell(...(parts.length ? parts.map(conceptView) : [none])),
      cell(mark),
      cell(change)),
    isOpen && row(cell(), element("td", { colSpan: 3 }, pickerView(text, parts, limit, choose))));
}

/** A row for every line, blank or repeated, so that it fits beside the column that was pasted. */
function tableRow(text) {
  const joined = (key) => partsOf(text).flatMap((part) => part[key]).join("|");
  const corrected = corrections.has(text);
  const confidence = corrected ? "" : links.get(text)?.confidence ?? "";
  const cells = [joined("id"), joined("name"), confidence, joined("matched"), joined("xrefs")];
  return [text, ...cells, corrected ? "yes" : ""];
}

$("save-table").onclick = async () => {
  await update();
  download("links.csv", [["mention", ...COLUMNS, "corrected"], ...lines.map(tableRow)]);
  unsaved &&= addable().length > 0;
};
$("save-corrections").onclick = () => {
  const rows = addable().map(([text, parts]) => [text, parts.map((p) => p.id).join("|")]);
  download("corrections.csv", [["mention", "id"], ...rows]);
  unsaved = false;
};
$("example").onclick = () => {
  $("mentions").value = EXAMPLES.join("\n");
  update();
};
$("more").onclick = () => {
  shown += 2 * PAGE;
  draw();
};
$("doubtful").onchange = draw;
$("mentions").oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(update, PAUSE);
};
window.onbeforeunload = (event) => {
  if (unsaved) event.preventDefault();
};
window.onunhandledrejection = ({ reason }) => {
  $("problem").textContent = reason.message;
  $("problem").hidden = false;
};

api.health().then(({ vocabulary, concepts, names, mention_limit }) => {
  const source = vocabulary === "builtin" ? "Built-in vocabulary" : vocabulary;
  const facts = [source, `${count(concepts)} concepts`, `${count(names)} names`];
  $("about").textContent = facts.filter(Boolean).join(" · ");
  limit = mention_limit;
  return update();
});
