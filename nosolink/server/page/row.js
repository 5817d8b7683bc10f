// One mention's row in the table.

import { answerView, chosenView, confidenceView } from "./concepts.js";
import { button, count, element } from "./dom.js";
import { isDoubtful } from "./lists.js";
import { idsOf } from "./picker.js";
import { saidView } from "./prose.js";
import { state } from "./state.js";

const cell = (className, ...children) => element("td", { className }, ...children);

/** Where a mention's choice is. Only the server's word makes it "Saved". */
export function whereabouts(mention) {
  const { file, isSaved } = state.choices;
  return isSaved(mention) ? "Saved" : file ? "Not saved yet" : "Your choice";
}

function statusView(link, ids) {
  const { choices } = state;
  if (!ids && !link.corrected) return link.parts.length > 0 && confidenceView(link.confidence);
  if (!ids) return element("span", { className: "corrected" }, "Corrected");
  const back = choices.lastStep(link.text)
    ? button("undo", () => choices.undo(link.text), "Undo")
    : button("undo", () => choices.choose(link.text, null), "Remove");
  const className = choices.file && !choices.isSaved(link.text) ? "corrected waiting" : "corrected";
  return element("span", { className }, whereabouts(link.text), back);
}

/** `choose` takes the mention's new ids, and `toggle` opens or closes the concept finder. */
export function rowView(link, { isOpen, choose, toggle }) {
  const { list, choices } = state;
  const { text, parts, fault, stale, corrected } = link;
  const ids = choices.get(text);
  const unapplied = ids && (stale || !corrected);
  const times = list.counts.get(text);
  const confirm = !ids && !fault && isDoubtful(link)
    && button("confirm", () => choose(idsOf(parts)), "Confirm");
  const change = !fault && button("change", toggle, isOpen ? "Close" : "Change");
  if (change) change.ariaExpanded = isOpen;
  return element("tr", {},
    cell("mention", fault ? `${text.slice(0, 60)}…` : text,
      list.byMention && saidView(list.byMention.get(text))),
    cell(times > 1 ? "times" : "times once", count(times)),
    cell("answer", ...(unapplied ? chosenView(ids) : answerView(link))),
    cell("status", statusView(link, ids)),
    cell("actions", confirm, change));
}
