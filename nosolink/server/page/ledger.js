// The list of all choices, whichever input they were made for.

import { chosenView } from "./concepts.js";
import { $, button, count, element, note } from "./dom.js";
import { searching } from "./order.js";
import { whereabouts } from "./row.js";
import { state } from "./state.js";

const PAGE = 50;

let shown = PAGE;

function item(mention) {
  const { get, choose } = state.choices;
  return element("li", {},
    element("span", { className: "mention" }, mention),
    element("div", {}, ...chosenView(get(mention))),
    note(state.choices.file && whereabouts(mention)),
    button("remove", () => choose(mention, null), "Remove"));
}

export function drawLedger() {
  if (!$("ledger").open) return;
  const { mentions, get, lastStep } = state.choices;
  const holds = searching($("ledger-search").value);
  const all = mentions().filter((mention) => holds(() => [mention, ...get(mention).ids])).reverse();
  $("ledger-list").replaceChildren(...all.slice(0, shown).map(item));
  $("ledger-empty").hidden = all.length > 0;
  $("ledger-undo").disabled = !lastStep();
  $("ledger-more").hidden = all.length <= shown;
  $("ledger-more").textContent = `Show more (${count(all.length - shown)} left)`;
}

$("show-choices").onclick = () => {
  shown = PAGE;
  $("ledger").showModal();
  drawLedger();
};
$("ledger-more").onclick = () => {
  shown += 2 * PAGE;
  drawLedger();
};
$("ledger-search").oninput = drawLedger;
$("ledger-undo").onclick = () => state.choices.undo();
$("ledger-close").onclick = () => $("ledger").close();
