// The concept finder: other candidates for a mention, and a box that finds more.

import { conceptView } from "./concepts.js";
import { button, element } from "./dom.js";
import { state } from "./state.js";

const PAUSE = 60; // milliseconds of typing that are waited out

// What only the mapping into another id space made broader will be so again.
const staysBroader = ({ id, choice, relation, qualifiers }) =>
  relation === "broader" && (id === choice || qualifiers.length > 0);

/** The answer that a choice of these parts and candidates stores. */
export const answerOf = (concepts) => ({
  ids: [...new Set(concepts.map(({ choice }) => choice))],
  broader: concepts.some(staysBroader),
});

/** It calls `choose` with the new answer. */
export function pickerView({ text, parts }, choose) {
  const list = element("ul");
  const message = element("p", { className: "message", role: "status", hidden: true });
  const box = element("input", {
    type: "search",
    placeholder: "Find by a name, its first letters, or an id",
    ariaLabel: "Find a concept",
    maxLength: state.health.mention_limit,
    spellcheck: false,
    autocomplete: "off",
    oninput: () => (filled = fill(PAUSE)),
    onkeydown: press,
  });
  let found = [];
  let marked = 0; // the candidate that Enter takes
  let filled = fill(0);

  const has = ({ id }) => parts.some((part) => part.id === id);

  function take(candidate, others = []) {
    choose(answerOf([...others, parts.find(({ id }) => id === candidate.id) ?? candidate]));
  }

  function item(candidate) {
    const verb = has(candidate) && parts.length === 1 ? "Confirm" : "Use";
    const add = !has(candidate) && parts.length > 0
      && button("add", () => take(candidate, parts), "Add");
    return element("li", { className: has(candidate) ? "chosen" : "" },
      conceptView(candidate), add, button("use", () => take(candidate), verb));
  }

  function mark(position) {
    marked = Math.max(0, Math.min(position, found.length - 1));
    [...list.children].forEach((li, at) => (li.ariaCurrent = at === marked));
  }

  async function fill(pause) {
    const typed = box.value.trim();
    const current = () => typed === box.value.trim();
    list.ariaBusy = true;
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (!current()) return;
    const answer = await state.service.find(typed || text, Boolean(typed))
      .catch((error) => ({ candidates: [], fault: error.message }));
    if (!current()) return;
    found = answer.candidates;
    Object.assign(message, { textContent: answer.fault, hidden: !answer.fault });
    list.replaceChildren(...found.map(item));
    list.ariaBusy = null;
    mark(0);
  }

  async function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    await filled; // so that a quick Enter takes what was typed, and not what was listed before
    if (step) mark(marked + step);
    else if (found.length) take(found[marked], event.shiftKey ? parts : []);
    list.children[marked]?.scrollIntoView({ block: "nearest" });
  }

  const all = parts.length > 1
    && button("", () => choose(answerOf(parts)), "Confirm these concepts");
  const none = button("none", () => choose(answerOf([])), "No concept");
  return element("div", { className: "picker" }, element("div", {}, box, all, none), message, list);
}
