// What is to be linked, and how it is shown. The browser keeps all of it.

import { $, plural, say } from "./dom.js";
import { looksLikeProse } from "./prose.js";
import { keepInput, keptInput } from "./store.js";

const PAUSE = 80; // milliseconds of typing that are waited out
const BOX_LINES = 2000; // a browser takes seconds to lay out a longer list, so it becomes a file
const FILE_LIMIT = 32 * 2 ** 20; // bytes, as on the server
const EXAMPLES = [
  "Wilson's disease",
  "breast and ovarian cancer",
  "pnuemonia",
  "high blood pressure",
  "weak heart muscle",
  "no atrial fibrillation",
  "ibuprofen",
];
const PARAGRAPH = "A 58-year-old woman with type 2 diabetes and atrial fibrillation (AF) has had "
  + "a cough for a week. She denies fever or chest pain. Her mother had breast cancer. The film "
  + "shows possible pneumonia, and her AF is well controlled.";

const BLANK = {
  text: "", // what the box holds
  file: null, // or else a file, as {name, content} in base 64, or a long paste, as {text}
  mode: null, // "names" or "text", once the user has said
  reading: {}, // the column, and what else the user has said of a table
};
const WHOLE = { order: null, search: "", doubtful: false };

export const input = { ...BLANK, to: "", ...(await keptInput()) };
export const view = { ...WHOLE, ...JSON.parse(sessionStorage.view ?? "{}") };

let listener;
let timer;

/** `changed` hears when there is something else to link. */
export function onInput(changed) {
  listener = changed;
  drawInput();
}

/** Change the input, and keep it. */
export function set(changes) {
  keepInput(Object.assign(input, changes));
}

export function setView(changes) {
  sessionStorage.view = JSON.stringify(Object.assign(view, changes));
}

export function reset() {
  setView(WHOLE);
  Object.assign(input, BLANK);
  drawInput();
  listener();
}

export const isProse = () =>
  !input.file && (input.mode ? input.mode === "text" : looksLikeProse(input.text));

/** The list of names, as the server takes it. */
export const table = () => ({ ...(input.file ?? { text: input.text }), ...input.reading });

function replace(changes) {
  set({ ...BLANK, ...changes });
  setView({ search: "" });
  drawInput();
  listener();
}

function drawInput() {
  const { text, file, mode } = input;
  if ($("mentions").value !== text) $("mentions").value = text;
  $(isProse() ? "as-text" : "as-names").checked = true;
  $("mismatch").hidden = mode !== "names" || !looksLikeProse(text);
  $("mentions").hidden = $("modes").hidden = Boolean(file);
  $("file").hidden = !file;
  $("file-name").textContent = file?.name ?? "Pasted list";
}

async function openFile(file) {
  if (!file) return;
  if (file.size > FILE_LIMIT) {
    const limit = plural(FILE_LIMIT / 2 ** 20, "megabyte");
    return say("problem", `${file.name} is over ${limit}. Give it to nosolink link --input.`);
  }
  const reader = new FileReader();
  reader.onerror = () => say("problem", `${file.name} could not be read: ${reader.error.message}`);
  reader.onload = () => {
    const content = reader.result.split(";base64,")[1] ?? "";
    replace({ file: { name: file.name, content } });
  };
  reader.readAsDataURL(file);
}

$("mentions").oninput = ({ inputType }) => {
  const text = $("mentions").value;
  // What was said of the last list may not be true of the next.
  const anew = !text || (inputType === "insertFromPaste" && !text.startsWith(input.text));
  set(anew ? { text, mode: text ? input.mode : null, reading: {} } : { text });
  if (anew) setView({ search: "" });
  drawInput();
  clearTimeout(timer);
  // All of it is sent each time, so a long text waits for a longer pause.
  timer = setTimeout(listener, PAUSE + text.length / 2000);
};
$("mentions").onpaste = (event) => {
  const text = event.clipboardData.getData("text/plain");
  const { selectionStart, selectionEnd, value } = $("mentions");
  const replaces = selectionEnd - selectionStart === value.length;
  const isList = () => (input.mode ? input.mode === "names" : !looksLikeProse(text));
  if (replaces && text.split("\n").length > BOX_LINES && isList()) {
    event.preventDefault();
    replace({ file: { text } });
  }
};
for (const mode of ["names", "text"]) {
  $(`as-${mode}`).onclick = () => replace({ text: input.text, mode });
}
$("switch").onclick = () => $("as-text").click();
$("example").onclick = () => replace({ text: EXAMPLES.join("\n") });
$("example-text").onclick = () => replace({ text: PARAGRAPH });

$("open").onclick = () => $("chooser").click();
$("chooser").onchange = async () => {
  await openFile($("chooser").files[0]);
  $("chooser").value = "";
};
$("close").onclick = () => replace({});
addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  if (event.dataTransfer.files.length) event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});
