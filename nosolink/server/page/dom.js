// Making elements. Text only ever enters the page as text nodes, never as markup.

export const $ = (id) => document.getElementById(id);
export const count = (number) => number.toLocaleString("en");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const button = (className, onclick, ...children) =>
  element("button", { className, onclick }, ...children);

export const note = (...children) => element("span", { className: "note" }, ...children);

export const flag = (text, title = "") => element("span", { className: "flag", title }, text);

/** Show a message in the element with this id, or hide that if there is none. */
export function say(id, message) {
  $(id).textContent = message ?? "";
  $(id).hidden = !message;
}
