// The page's state: what was typed, its links, and the curator's corrections. None is stored.

import { Service } from "./api.js";
import { download } from "./csv.js";
import { looksLikeProse, markedView, named, tally } from "./prose.js";
import { table } from "./table.js";
import {
  SURE, answerView, button, confidenceView, element, flag, note, pickerView,
} from "./view.js";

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
const PARAGRAPH = "A 58-year-old woman with type 2 diabetes and atrial fibrillation (AF) has had "
  + "a cough for a week. She denies fever or chest pain. Her mother had breast cancer. The film "
  + "shows possible pneumonia, and her AF is well controlled.";

const $ = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");

const spaces = new Map(); // prefix -> the three below, kept while another id space is shown
let service;
let links; // mention -> the service's row
let corrections; // mention -> the chosen concepts
const unsaved = new Set(); // the services of the id spaces that have corrections to lose
let rolledUp; // whether the service rolls answers up
let lines = []; // the mentions: a list's lines, or those that were found in running text
let prose = null; // for running text: the text, its annotations, and those of each mention
let chosen = false; // whether the user has said which of the two the box holds
let limit; // characters in a mention
let textLimit; // and in running text
let open = null; // the mention whose candidates are shown
let shown = PAGE;
let timer;

const answerTo = (text) => (prose ? prose.byMention.get(text)[0] : links.get(text));

/** The service's row for a mention, or one made of the curator's choice. */
function linkOf(text) {
  const [link, parts] = [answerTo(text), corrections.get(text)];
  if (!parts) return link;
  const excluded = link.excluded.filter(({ id }) => parts.every((part) => part.id !== id));
  return { text, parts, excluded, corrected: true, reason: parts.length ? null : "corrected" };
}

// An index learns what a mention means, so "no concept" shows in the table alone.
const addable = () => [...corrections].filter(([, parts]) => parts.length);
const tooLong = (text) => [...text].length > limit;
const doubtful = (text) => !corrections.has(text) && !(answerTo(text)?.confidence >= SURE);

/** Show the id space that is chosen. The service may need a while to open it. */
async function enter() {
  const to = $("to").value;
  const space = spaces.get(to)
    ?? { service: new Service(to || null), links: new Map(), corrections: new Map() };
  spaces.set(to, space);
  $("to").disabled = true;
  try {
    const { vocabulary, concepts, names, releases, mention_limit, text_limit, roll_up } =
      await space.service.health();
    const source = { builtin: "Built-in vocabulary", mondo: "Mondo" }[vocabulary] ?? vocabulary;
    const facts = [source, `${count(concepts)} concepts`, `${count(names)} names`];
    $("about").textContent = facts.filter(Boolean).join(" · ");
    $("about").title = Object.entries(releases).map((pair) => pair.join(": ")).join("\n");
    [limit, textLimit, rolledUp] = [mention_limit, text_limit, roll_up.length > 0];
    [lines, prose] = [[], null];
    ({ service, links, corrections } = space);
  } finally {
    $("to").disabled = false;
    if (service) $("to").value = service.to ?? "";
  }
  draw();
  await update();
}

/** Answer what the box holds. A later call takes over from this one. */
async function update() {
  if (!service) return;
  const [asked, typed] = [service, $("mentions").value];
  const sentences = looksLikeProse(typed);
  if (!chosen) $(sentences ? "as-text" : "as-names").checked = true;
  const asText = $("as-text").checked;
  const current = () =>
    typed === $("mentions").value && asked === service && asText === $("as-text").checked;
  const answer = await (asText ? annotate : linkLines)(typed.toWellFormed(), current);
  if (!current()) return;
  ({ lines, prose = null, open = null } = answer);
  $("mismatch").hidden = asText || !sentences;
  $("problem").textContent = answer.problem ?? "";
  $("problem").hidden = !answer.problem;
  draw();
}

/** Link the lines that are new, for as long as they are `current`. */
async function linkLines(typed, current) {
  const [asked, known] = [service, links];
  const lines = typed.replace(/\n$/, "").split("\n").map((line) => line.trim());
  const mentions = [...new Set(lines)].filter((text) => text && !tooLong(text));
  const waiting = mentions.filter((text) => !known.has(text));
  while (waiting.length && current()) {
    if (waiting.length > BATCH) $("summary").textContent = `${count(waiting.length)} to go…`;
    for (const row of await asked.link(waiting.splice(0, BATCH))) known.set(row.text, row);
  }
  return { lines, open: mentions.length === 1 && !corrections.has(mentions[0]) ? mentions[0] : null };
}

async function annotate(text) {
  if (!text.trim()) return { lines: [] };
  if ([...text].length > textLimit) {
    return { lines: [], problem: `The text is longer than ${count(textLimit)} characters.` };
  }
  const annotations = (await service.annotate(text)).map(named);
  const byMention = Map.groupBy(annotations, (annotation) => annotation.text);
  return { lines: [...byMention.keys()], prose: { text, annotations, byMention } };
}

/** Go to a mention's row. */
function reveal(text) {
  const position = lines.indexOf(text);
  $("doubtful").checked = false;
  shown = Math.max(shown, position + 1);
  draw();
  Object.assign($("results").tBodies[position], { tabIndex: -1 }).focus();
}

function proseSummary({ annotations }) {
  const counts = tally(annotations).map(([assertion, times]) => `${count(times)} ${assertion}`);
  return counts.join(" · ") || "No disease found";
}

/** What running text says of a mention, unless that is only that it is present. */
function saidView(text) {
  const counts = tally(prose.byMention.get(text));
  const flags = counts.length > 1
    ? counts.map(([assertion, times]) => flag(`${times} ${assertion}`))
    : counts.map(([assertion]) => assertion !== "present" && flag(assertion));
  return element("div", { className: "said" }, ...flags);
}

function draw() {
  const mentions = [...new Set(lines)].filter(Boolean);
  const listed = $("doubtful").checked ? mentions.filter(doubtful) : mentions;
  const linked = mentions.filter((text) => linkOf(text)?.parts.length).length;
  const doubts = mentions.filter(doubtful).length;
  const summary = `${count(linked)} of ${count(mentions.length)} linked · ${count(doubts)} doubtful`;
  $("summary").textContent = prose ? proseSummary(prose) : mentions.length ? summary : "";
  $("empty").hidden = mentions.length > 0 || prose !== null;
  $("marked").hidden = !prose;
  $("marked").replaceChildren(prose ? markedView(prose, linkOf, reveal) : "");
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

  function choose(parts) {
    if (parts) corrections.set(text, parts);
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
      cell(text, prose && saidView(text)),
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
  const rows = prose
    ? prose.annotations.map(({ text, start, end, assertion }) =>
      ({ ...linkOf(text), start, end, assertion }))
    : lines.map((text) => linkOf(text) ?? { text, reason: text ? null : "blank" });
  download(prose ? "mentions.csv" : "links.csv", table(rows, { rolledUp, spans: prose !== null }));
  if (!addable().length) unsaved.delete(service);
};
$("save-corrections").onclick = () => {
  const rows = addable().map(([text, parts]) => [text, parts.map((p) => p.id).join("|")]);
  download("corrections.csv", [["mention", "id"], ...rows]);
  unsaved.delete(service);
};
for (const [id, text] of [["example", EXAMPLES.join("\n")], ["example-text", PARAGRAPH]]) {
  $(id).onclick = () => {
    [$("mentions").value, chosen] = [text, false];
    update();
  };
}
$("as-names").onclick = $("as-text").onclick = () => {
  chosen = true;
  update();
};
$("switch").onclick = () => $("as-text").click();
$("more").onclick = () => {
  shown += 2 * PAGE;
  draw();
};
$("doubtful").onchange = () => service && draw();
$("to").onchange = enter;
$("mentions").oninput = () => {
  const { length } = $("mentions").value;
  if (!length) chosen = false;
  clearTimeout(timer);
  // Running text is sent whole each time, so a long one waits for a longer pause.
  timer = setTimeout(update, PAUSE + (prose ? length / 500 : 0));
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
