// Pieces of the page. Text only ever enters it as text nodes, never as markup.

import * as api from "./api.js";

export const SURE = 0.8; // a link below this confidence is marked as doubtful

const CANDIDATES = 6;
const OMIM_SHOWN = 2;
const SITES = {
  MESH: "https://meshb.nlm.nih.gov/record/ui?ui=",
  OMIM: "https://omim.org/entry/",
};

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const button = (className, onclick, ...children) =>
  element("button", { className, onclick }, ...children);

export const note = (...children) => element("span", { className: "note" }, ...children);

function idLink(id) {
  const [, prefix, code] = id.match(/^(MESH|OMIM):(.+)/) ?? [];
  if (!prefix) return element("span", { className: "id" }, id);
  const href = SITES[prefix] + encodeURIComponent(code);
  return element("a", { className: "id", href, target: "_blank", rel: "noreferrer" }, id);
}

/** A concept's name and ids, the name that matched, and, once they arrive, its parents. */
export function conceptView({ id, name, matched, xrefs }) {
  const omim = xrefs.filter((xref) => xref.startsWith("OMIM:") && xref !== id);
  const rest = omim.splice(OMIM_SHOWN).map(idLink);
  const unfold = () => more.replaceWith(...rest);
  const more = rest.length > 0 && button("id", unfold, `+${rest.length}`);
  const title = [element("strong", {}, name), ...[id, ...omim].map(idLink), more];
  const parents = element("span", { className: "note parents" });
  api.concept(id).then((found) => {
    const names = found.parents.map((parent) => parent.name ?? parent.id).join(" · ");
    parents.title = names;
    parents.textContent = names && `under ${names}`;
  });
  const hit = matched !== name && note("matched ", element("q", {}, matched));
  return element("div", { className: "concept" },
    element("div", { className: "title" }, ...title),
    element("div", { className: "details" }, hit, parents));
}

export function confidenceView(value) {
  const meter = element("meter", { value, low: SURE / 2, high: SURE, optimum: 1, ariaHidden: true });
  return element("span", { className: "confidence" }, meter, `${Math.floor(value * 100)}%`);
}

/** Other candidates for a mention, and a box to find more. It calls `choose` with the new parts. */
export function pickerView(text, parts, limit, choose) {
  const list = element("ul");
  const box = element("input", {
    type: "search",
    placeholder: "Search by another name, or enter an id",
    ariaLabel: "Search for a concept",
    maxLength: limit,
    spellcheck: false,
    oninput: fill,
  });

  function item(candidate) {
    const others = parts.filter((part) => part.id !== candidate.id);
    const chosen = others.length < parts.length;
    const verb = chosen && !others.length ? "Confirm" : "Use";
    const add = !chosen && others.length > 0
      && button("add", () => choose([...parts, candidate]), "Add");
    return element("li", { className: chosen ? "chosen" : "" },
      conceptView(candidate), add, button("use", () => choose([candidate]), verb));
  }

  async function fill() {
    const typed = box.value;
    const found = await api.candidates(typed.trim().toWellFormed() || text, CANDIDATES);
    if (typed === box.value) list.replaceChildren(...found.map(item));
  }

  fill();
  const all = parts.length > 1 && button("", () => choose(parts), "Confirm these concepts");
  const none = button("none", () => choose([]), "No concept");
  return element("div", { className: "picker" }, list, element("div", {}, box, all, none));
}
