// Answering the input, and keeping the table in step with the choices.

import { Refusal } from "./api.js";
import { $, count, say } from "./dom.js";
import { input, isProse, setView, table, view } from "./input.js";
import { drawLedger } from "./ledger.js";
import { NameList, Passage } from "./lists.js";
import { listed } from "./order.js";
import { markedView } from "./prose.js";
import { drawReading } from "./reading.js";
import * as results from "./results.js";
import { state } from "./state.js";
import { drawChoices, drawProgress } from "./summary.js";

let latest = 0; // the number of the last call of `update`
let missed = []; // mentions whose choices changed while that was waiting for its list
let answeredBy; // the service that the list's links are from

/** Answer the input. A later call takes over from this one. */
export async function update() {
  const turn = ++latest;
  const { service } = state;
  if (!service) return;
  const earlier = answeredBy === service ? state.list : null;
  if (input.file || !earlier) { // the wait may be long, and what is shown is no answer to it
    state.list = new NameList(service, []);
    draw();
    if (input.file) $("summary").textContent = "Reading…";
  }
  missed = [];
  const { list, found, problem } = await read(service, earlier);
  if (turn !== latest) return;
  [state.list, answeredBy] = [list, service];
  say("problem", problem);
  drawReading(found);
  if (missed.length) refresh(missed);
  draw();
  while (await list.linkMore()) {
    if (turn !== latest) return;
    draw({ growing: true });
  }
  if (turn === latest && list.counts.size === 1 && !list.links.values().next().value.corrected) {
    results.openFinder([...list.counts.keys()][0]);
  }
}

async function read(service, earlier) {
  const nothing = new NameList(service, []);
  const { text_limit } = state.health;
  if (!input.file && !input.text.trim()) return { list: nothing };
  if (isProse()) {
    return [...input.text].length > text_limit
      ? { list: nothing, problem: `The text is longer than ${count(text_limit)} characters.` }
      : { list: await Passage.of(service, input.text) };
  }
  try {
    const found = await service.names(table());
    return { list: new NameList(service, found.names, earlier), found, problem: found.warning };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { list: nothing, found: error, problem: error.message };
  }
}

/** Show what has come of these mentions' choices. */
export async function refresh(mentions) {
  missed = missed.concat(mentions);
  drawChoices();
  drawLedger();
  try {
    await state.list?.refresh(mentions);
  } finally {
    if (state.list) {
      results.redraw(mentions);
      drawAround();
    }
  }
}

/** Go to a mention's row, if the input has it. */
export function reveal(mention) {
  if (!state.list.links.has(mention)) return;
  if (!results.isListed(mention)) draw();
  if (!results.isListed(mention)) arrange({ search: "", doubtful: false });
  results.focus(mention);
}

/** List the mentions with another `order`, `search` or filter. */
export function arrange(changes) {
  setView(changes);
  if (state.list) draw();
}

function draw(options) {
  const { list } = state;
  const order = view.order ?? (list instanceof Passage ? "input" : "doubt");
  const mentions = listed(list, { ...view, order });
  $("order").value = order;
  if ($("search").value !== view.search) $("search").value = view.search;
  $("doubtful").checked = view.doubtful;
  results.list(mentions, options);
  $("none").hidden = mentions.length > 0 || !list.links.size;
  drawAround();
}

function drawAround() {
  const { list } = state;
  const isPassage = list instanceof Passage;
  $("empty").hidden = isPassage || list.counts.size > 0 || Boolean(input.file);
  $("filters").hidden = $("keys").hidden = $("save-table").disabled = !list.counts.size;
  $("marked").hidden = !isPassage;
  $("marked").replaceChildren(isPassage ? markedView(list, reveal) : "");
  drawProgress();
}
