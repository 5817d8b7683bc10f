// The page's state: the lines typed, their links, and the curator's corrections. None is stored.

import { Service } from "./api.js";
import { download } from "./csv.js";
import { table } from "./table.js";
import { SURE, answerView, button, confidenceView, element, note, pickerView } from "./view.js";

const BATCH = 1000; // mentions a request
const PAGE = 50; // rows drawn at first
const PAUSE = 80; // milliseconds of typing that are waited out
const EXAMPLES = [
  "Wilson's disease",
  "breast and ovarian cancer",
  "pnuemonia",
  "high blood pressure",
  "weak heart muscle",
  "no atrial fibrillation",
  "ibuprofen",
];

const $ = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");

const spaces = new Map(); // prefix -> the three below, kept while another id space is shown
let service;
let links; // mention -> the service's row
let corrections; // mention -> the chosen concepts
const unsaved = new Set(); // the services of the id spaces that have corrections to lose
let rolledUp; // whether the service rolls answers up
let lines = [];
let limit; // characters in a mention
let open = null; // the mention whose candidates are shown
let shown = PAGE;
let timer;

/** The service's row for a mention, or one made of the curator's choice. */
function linkOf(text) {
  const [link, parts] = [links.get(text), corrections.get(text)];
  if (!parts) return link;
  const excluded = link.excluded.filter(({ id }) => parts.every((part) => part.id !== id));
  return { text, parts, excluded, corrected: true, reason: parts.length ? null : "corrected" };
}

// An index learns what a mention means, so "no concept" shows in the table alone.
const addable = () => [...corrections].filter(([, parts]) => parts.length);
const tooLong = (text) => [...text].length > limit;
const doubtful = (text) => !corrections.has(text) && !(links.get(text)?.confidence >= SURE);

/** Show the id space that is chosen. The service may need a while to open it. */
async function enter() {
  const to = $("to").value;
  const space = spaces.get(to)
    ?? { service: new Service(to || null), links: new Map(), corrections: new Map() };
  spaces.set(to, space);
  $("to").disabled = true;
  try {
    const { vocabulary, concepts, names, releases, mention_limit, roll_up } =
      await space.service.health();
    const source = { builtin: "Built-in vocabulary", mondo: "Mondo" }[vocabulary] ?? vocabulary;
    const facts = [source, `${count(concepts)} concepts`, `${count(names)} names`];
    $("about").textContent = facts.filter(Boolean).join(" · ");
    $("about").title = Object.entries(releases).map((pair) => pair.join(": ")).join("\n");
    [limit, rolledUp, lines] = [mention_limit, roll_up.length > 0, []];
    ({ service, links, corrections } = space);
  } finally {
    $("to").disabled = false;
    if (service) $("to").value = service.to ?? "";
  }
  draw();
  await update();
}

/** Link the lines that are new. A later call takes over from this one. */
async function update() {
  if (!service) return;
  const [asked, known] = [service, links];
  const typed = $("mentions").value;
  const fresh = typed.toWellFormed().replace(/\n$/, "").split("\n").map((line) => line.trim());
  const mentions = [...new Set(fresh)].filter((text) => text && !tooLong(text));
  const waiting = mentions.filter((text) => !links.has(text));
  while (waiting.length) {
    if (waiting.length > BATCH) $("summary").textContent = `${count(waiting.length)} to go…`;
    for (const row of await asked.link(waiting.splice(0, BATCH))) known.set(row.text, row);
    if (typed !== $("mentions").value || asked !== service) return;
  }
  lines = fresh;
  open = mentions.length === 1 && !corrections.has(mentions[0]) ? mentions[0] : null;
  $("problem").hidden = true;
  draw();
}

function draw() {
  const mentions = [...new Set(lines)].filter(Boolean);
  const listed = $("doubtful").checked ? mentions.filter(doubtful) : mentions;
  const linked = mentions.filter((text) => linkOf(text)?.parts.length).length;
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
  const link = linkOf(text);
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
    if (corrections.size) unsaved.add(service);
    else unsaved.delete(service);
    redraw(null);
  }

  const { parts, corrected } = link;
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
      cell(...answerView(service, link)),
      cell(mark),
      cell(change)),
    isOpen && row(
      cell(),
      element("td", { colSpan: 3 }, pickerView(service, text, parts, limit, choose))));
}

$("save-table").onclick = async () => {
  await update();
  // A row for every line, blank or repeated, so that it fits beside the column that was pasted.
  const rows = lines.map((text) => linkOf(text) ?? { text, reason: text ? null : "blank" });
  download("links.csv", table(rows, rolledUp));
  if (!addable().length) unsaved.delete(service);
};
$("save-corrections").onclick = () => {
  const rows = addable().map(([text, parts]) => [text, parts.map((p) => p.id).join("|")]);
  download("corrections.csv", [["mention", "id"], ...rows]);
  unsaved.delete(service);
};
$("example").onclick = () => {
  $("mentions").value = EXAMPLES.join("\n");
  update();
};
$("more").onclick = () => {
  shown += 2 * PAGE;
  draw();
};
$("doubtful").onchange = () => service && draw();
$("to").onchange = enter;
$("mentions").oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(update, PAUSE);
};
window.onbeforeunload = (event) => {
  if (unsaved.size) event.preventDefault();
};
window.onunhandledrejection = ({ reason }) => {
  $("problem").textContent = reason.message;
  $("problem").hidden = false;
};

new Service().health().then((health) => {
  const choices = health.to ? health.id_spaces : ["", ...health.id_spaces];
  $("to").append(...choices.map((to) => new Option(to || "Default", to)));
  $("to").value = health.to ?? "";
  $("ids").hidden = choices.length < 2;
  return enter();
});
