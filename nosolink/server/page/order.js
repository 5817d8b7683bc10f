// Which mentions are listed, and in what order.

import { isDoubtful } from "./lists.js";

const alphabet = new Intl.Collator("en", { numeric: true }).compare;
const sureness = (link) => (link.corrected ? 1 : link.confidence);
const conceptOf = (link) => link.parts[0]?.name ?? "";

// Ties stay in order of appearance.
const ORDERS = {
  doubt: (a, b) => isDoubtful(b.link) - isDoubtful(a.link) || b.times - a.times,
  frequency: (a, b) => b.times - a.times,
  confidence: (a, b) => sureness(a.link) - sureness(b.link),
  mention: (a, b) => alphabet(a.link.text, b.link.text),
  concept: (a, b) => alphabet(conceptOf(a.link), conceptOf(b.link)),
  input: () => 0,
};

/** A test of whether some texts hold every word of a search. */
export function searching(search) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (texts) => {
    const all = words.length > 0 && texts().join(" ").toLowerCase();
    return words.every((word) => all.includes(word));
  };
}

export function listed({ counts, links }, { order, search, doubtful }) {
  const holds = searching(search);
  const texts = ({ text, reason, parts }) =>
    [text, reason, ...parts.flatMap((p) => [p.id, p.name])];
  return Array.from(counts, ([mention, times]) => ({ link: links.get(mention), times }))
    .filter(({ link }) => link && (!doubtful || isDoubtful(link)) && holds(() => texts(link)))
    .sort(ORDERS[order])
    .map(({ link }) => link.text);
}
