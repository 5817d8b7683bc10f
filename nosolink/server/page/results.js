// The table of mentions. A row stays in its place when it is settled, until it is listed anew.

import { $, count, element } from "./dom.js";
import { isConfirmable } from "./lists.js";
import { answerOf, pickerView } from "./picker.js";
import { rowView } from "./row.js";
import { state } from "./state.js";

const PAGE = 50; // rows drawn at a time

const table = $("results");
const bodies = new Map(); // mention -> its tbody, for those that are drawn
let order = []; // the mentions that are listed
let open = null; // the mention whose concept finder is shown

/** The mention whose row has the focus. */
export const focused = () => document.activeElement?.closest("#results tbody")?.mention;

export const isListed = (mention) => order.includes(mention);

/** List these mentions. While a list is `growing`, rows do not move away from under the user. */
export function list(mentions, { growing = false } = {}) {
  const unmoved = [...bodies.keys()].every((mention, position) => mention === mentions[position]);
  if (!growing || !(unmoved || focused())) {
    for (const body of bodies.values()) body.remove();
    bodies.clear();
    open = null;
  }
  order = [...bodies.keys(), ...mentions.filter((mention) => !bodies.has(mention))];
  table.hidden = !order.length;
  drawTo(PAGE);
}

/** Draw the rows again whose links have changed, and those of these mentions. */
export function redraw(mentions = []) {
  const also = new Set(mentions);
  for (const [mention, body] of bodies) {
    if (also.has(mention) || body.link !== state.list.links.get(mention)) fill(body);
  }
}

export function focus(mention) {
  drawTo(order.indexOf(mention) + 1);
  bodies.get(mention)?.focus({ preventScroll: true });
  bodies.get(mention)?.scrollIntoView({ block: "nearest" });
}

/** Go so many rows down from the one that has the focus, or else to the first. */
export function move(rows) {
  const position = focused() ? order.indexOf(focused()) + rows : 0;
  if (position >= bodies.size) drawTo(bodies.size + PAGE);
  if (order[position]) focus(order[position]);
}

/** Show a mention's concept finder, or none. */
export function openFinder(mention) {
  const closing = bodies.get(open);
  const opening = bodies.get(mention);
  open = opening && !opening.link.fault ? mention : null;
  for (const body of new Set([closing, opening].filter(Boolean))) {
    keepingFocus(body, () => body.rows[1]?.remove());
    fill(body);
  }
  if (!open) return;
  const picker = pickerView(opening.link, (answer) => choose(mention, answer));
  opening.append(element("tr", {}, element("td"), element("td", { colSpan: 4 }, picker)));
}

/** Settle a mention, by default with the answer that it has, and go on to the next. */
export function choose(mention, answer) {
  const { link } = bodies.get(mention);
  const unsettled = !link.stale && !state.choices.get(mention);
  answer ??= unsettled && isConfirmable(link) && answerOf(link.parts);
  if (answer && !link.fault) state.choices.choose(mention, answer);
  openFinder(null);
  focus(mention);
  move(1);
}

function drawTo(size) {
  for (const mention of order.slice(bodies.size, size)) {
    const body = element("tbody", { mention, tabIndex: -1 }, element("tr"));
    bodies.set(mention, body);
    fill(body);
    table.append(body);
  }
  $("more").hidden = order.length <= bodies.size;
  $("more").textContent = `Show more (${count(order.length - bodies.size)} left)`;
}

function fill(body) {
  const { mention } = body;
  const link = state.list.links.get(mention);
  if (!link) return; // it is on its way
  const isOpen = open === mention;
  const row = rowView(link, {
    isOpen,
    choose: (answer) => choose(mention, answer),
    toggle: () => openFinder(isOpen ? null : mention),
  });
  Object.assign(body, { link, className: isOpen ? "open" : "" });
  keepingFocus(body, () => body.rows[0].replaceWith(row));
}

function keepingFocus(body, change) {
  const had = body.contains(document.activeElement);
  change();
  if (had && !body.contains(document.activeElement)) body.focus({ preventScroll: true });
}

$("more").onclick = () => drawTo(bodies.size + 2 * PAGE);
