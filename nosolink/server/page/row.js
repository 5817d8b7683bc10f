// One mention's row in the table.

import { answerView, chosenView, confidenceView } from "./concepts.js";
import { button, count, element } from "./dom.js";
import { isConfirmable, isDoubtful } from "./lists.js";
import { answerOf } from "./picker.js";
import { saidView } from "./prose.js";
import { state } from "./state.js";

const cell = (className, ...children) => element("td", { className }, ...children);

/** Where a mention's choice is. Only the server's word makes it "Saved". */
export function whereabouts(mention) {
  const { file, isSaved } = state.choices;
  return isSaved(mention) ? "Saved" : file ? "Not saved yet" : "Your choice";
}

/** Say that a choice's concepts are broader than its mention, or that they are not. */
export function toggleBroader(mention) {
  const answer = state.choices.get(mention);
  if (answer?.ids.length) state.choices.choose(mention, { ...answer, broader: !answer.broader });
}

function broaderButton(mention, { broader }) {
  const title = "Whether the concept says less than the mention does";
  const toggle = button("broader", () => toggleBroader(mention), "Broader");
  return Object.assign(toggle, { title, ariaPressed: broader });
}

function statusView(link, answer) {
  const { choices } = state;
  if (!answer && !link.corrected) return link.parts.length > 0 && confidenceView(link.confidence);
  if (!answer) return element("span", { className: "corrected" }, "Corrected");
  const back = choices.lastStep(link.text)
    ? button("undo", () => choices.undo(link.text), "Undo")
    : button("undo", () => choices.choose(link.text, null), "Remove");
  const className = choices.file && !choices.isSaved(link.text) ? "corrected waiting" : "corrected";
  return element("span", { className }, whereabouts(link.text), back);
}

/** `choose` takes the mention's new answer, and `toggle` opens or closes the concept finder. */
export function rowView(link, { isOpen, choose, toggle }) {
  const { list, choices } = state;
  const { text, parts, fault, stale, corrected } = link;
  const answer = choices.get(text);
  const unapplied = answer && (stale || !corrected);
  const times = list.counts.get(text);
  const confirm = !answer && isConfirmable(link) && isDoubtful(link)
    && button("confirm", () => choose(answerOf(parts)), "Confirm");
  const change = !fault && button("change", toggle, isOpen ? "Close" : "Change");
  if (change) change.ariaExpanded = isOpen;
  return element("tr", {},
    cell("mention", fault ? `${text.slice(0, 60)}…` : text,
      list.byMention && saidView(list.byMention.get(text))),
    cell(times > 1 ? "times" : "times once", count(times)),
    cell("answer", ...(unapplied ? chosenView(answer) : answerView(link))),
    cell("status", statusView(link, answer)),
    cell("actions", confirm, answer?.ids.length > 0 && broaderButton(text, answer), change));
}
