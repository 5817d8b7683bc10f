// Showing concepts, and the answers that are made of them.

import { button, element, flag, note } from "./dom.js";
import { SURE } from "./lists.js";
import { addressOf, isOmim } from "./sites.js";
import { state } from "./state.js";

const OMIM_SHOWN = 2;
const EXCLUSIONS = { negated: "negated", family: "family history" };

function idLink(id) {
  const href = addressOf(id);
  if (!href) return element("span", { className: "id" }, id);
  return element("a", { className: "id", href, target: "_blank", rel: "noreferrer" }, id);
}

/** A concept's name and ids, the name that matched, and, once they arrive, its parents. */
export function conceptView({ id, name, matched, xrefs, assertion, relation, qualifiers }) {
  const omim = xrefs.filter((xref) => isOmim(xref) && xref !== id);
  const rest = omim.splice(OMIM_SHOWN).map(idLink);
  const unfold = () => more.replaceWith(...rest);
  const more = rest.length > 0 && button("id", unfold, `+${rest.length}`);
  const title = [element("strong", {}, name), ...[id, ...omim].map(idLink), more,
    assertion === "uncertain" && flag("uncertain", "The mention only suspects it"),
    relation === "broader" && flag("broader", "This concept says less than the mention does")];
  const parents = element("span", { className: "note parents" });
  state.service.concept(id).then((found) => {
    const names = (found?.parents ?? []).map((parent) => parent.name ?? parent.id).join(" · ");
    parents.textContent = names && `under ${names}`;
  }, () => {}); // the page says elsewhere that the server is away
  const hit = matched !== name && note("matched ", element("q", {}, matched));
  const aside = qualifiers?.length > 0
    && note("set aside ", element("q", {}, qualifiers.join("; ")));
  return element("div", { className: "concept" },
    element("div", { className: "title" }, ...title),
    element("div", { className: "details" }, hit, aside, parents));
}

/** The concepts of a choice, from their ids alone. */
export function chosenView({ ids, broader }) {
  if (!ids.length) return [element("div", { className: "concept note" }, "No concept")];
  return ids.map((id) => {
    const view = element("div", { className: "concept title" },
      idLink(id), broader && flag("broader"));
    state.service.concept(id).then((found) => {
      if (found) view.prepend(element("strong", {}, found.name));
      else view.append(flag("not in this vocabulary", "So Download corrections leaves it out"));
    }, () => {});
    return view;
  });
}

function excludedView({ id, name, assertion }) {
  return element("div", { className: "concept excluded title" },
    element("s", {}, name), idLink(id), flag(EXCLUSIONS[assertion], "Not part of the answer"));
}

/** A link's concepts or the reason that it has none, and then what it excludes. */
export function answerView({ parts, corrected, reason, fault, candidates, excluded, roll_up }) {
  if (fault) return [note(`Not linked: ${fault}`)];
  const near = ["no good match", "no mapping", "ambiguous"].includes(reason) && candidates[0];
  const none = element("div", { className: "concept note" },
    reason === "corrected" ? "No concept" : `No concept: ${reason}`,
    near && `; the nearest is ${near.name}`);
  const groups = roll_up?.length > 0
    && note(`Rolls up to ${roll_up.map((g) => g.name).join(" · ")}`);
  const view = (part) => conceptView(corrected ? { ...part, matched: part.name } : part);
  const answer = parts.length ? parts.map(view) : [none];
  return [...answer, groups, ...excluded.map(excludedView)];
}

export function confidenceView(value) {
  const meter = element("meter",
    { value, low: SURE / 2, high: SURE, optimum: 1, ariaHidden: true });
  return element("span", { className: "confidence" }, meter, `${Math.floor(value * 100)}%`);
}
