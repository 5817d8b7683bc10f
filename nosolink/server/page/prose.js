// Running text: telling it from a list of names, and showing it with its diseases marked.

import { element, flag } from "./dom.js";

const ASSERTIONS = ["present", "uncertain", "negated", "family"];
const SENTENCE_WORDS = 10; // few names are as long
const SENTENCE = /\p{L}{3}[.!?]\s+\p{Lu}|\s\S*[.!?]$/u; // but not "St. Louis encephalitis"

const isSentence = (line) => line.split(/\s+/).length >= SENTENCE_WORDS || SENTENCE.test(line);

/** Whether most of a text is in sentences, so that one long name does not make a list prose. */
export function looksLikeProse(text) {
  const lines = text.split("\n").map((line) => line.trim());
  if (2 * lines.filter((line) => line.includes("\t")).length > Math.max(lines.length, 2)) {
    return false; // several columns, however wordy
  }
  return 2 * lines.filter(isSentence).join("").length > lines.join("").length;
}

/** The text with a mark on each annotation. A click on one calls `reveal` with its words. */
export function markedView({ text, annotations }, reveal) {
  const characters = [...text]; // offsets count code points, and a string's indexes do not
  const view = document.createDocumentFragment();
  let done = 0;
  for (const { start, end, assertion, parts, text: mention } of annotations) {
    const concepts = parts.map(({ id, name }) => `${name} (${id})`);
    const words = element(assertion === "negated" ? "s" : "span", {},
      characters.slice(start, end).join(""));
    const mark = element("mark", {
      className: concepts.length ? assertion : `${assertion} unlinked`,
      title: concepts.join("\n") || "No concept",
      role: "button",
      tabIndex: 0,
      onclick: () => reveal(mention),
      onkeyup: ({ key }) => key === "Enter" && reveal(mention),
    }, words);
    const labels = [assertion !== "present" && assertion, !concepts.length && "no id"];
    mark.dataset.label = labels.filter(Boolean).join(", ");
    view.append(characters.slice(done, start).join(""), mark);
    done = end;
  }
  view.append(characters.slice(done).join(""));
  return view;
}

/** How often each assertion is made, as in [["present", 2], ["negated", 1]]. */
export function tally(annotations) {
  const groups = Object.groupBy(annotations, ({ assertion }) => assertion);
  return ASSERTIONS.filter((assertion) => groups[assertion])
    .map((assertion) => [assertion, groups[assertion].length]);
}

/** What a text says of one mention's annotations, unless that is only that it is present. */
export function saidView(annotations) {
  const counts = tally(annotations);
  const flags = counts.length > 1
    ? counts.map(([assertion, times]) => flag(`${times} ${assertion}`))
    : counts.map(([assertion]) => assertion !== "present" && flag(assertion));
  return element("div", { className: "said" }, ...flags);
}
