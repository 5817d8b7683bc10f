// Reviewing from the keyboard.

import { $ } from "./dom.js";
import { answerOf } from "./picker.js";
import { choose, focus, focused, move, openFinder } from "./results.js";
import { toggleBroader } from "./row.js";

const ANYWHERE = {
  j: () => move(1),
  k: () => move(-1),
  u: () => $("undo").click(),
  "/": () => $("search").select(),
};
const IN_A_ROW = {
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  y: (mention) => choose(mention),
  n: (mention) => choose(mention, answerOf([])),
  b: toggleBroader,
  Enter(mention) {
    openFinder(mention);
    $("results").querySelector(".picker input")?.focus();
  },
};

function actionFor({ key, target, ctrlKey, metaKey, altKey, shiftKey, repeat }) {
  const mention = focused();
  if (key === "Escape" && mention) {
    return () => {
      openFinder(null);
      focus(mention);
    };
  }
  if (key === "Escape" && target === $("mentions")) return () => move(0);
  if (target === $("search") && ["Enter", "ArrowDown"].includes(key)) return () => move(0);
  if (target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) return null;
  if (ctrlKey || metaKey) return key === "z" && !shiftKey && ANYWHERE.u;
  if (altKey || (key === "Enter" && target.matches("a, button"))) return null;
  const name = key.length === 1 ? key.toLowerCase() : key;
  if (repeat && "ynub".includes(name)) return null; // a key held down must not settle unseen rows
  return ANYWHERE[name] ?? (mention && IN_A_ROW[name]?.bind(null, mention));
}

addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
