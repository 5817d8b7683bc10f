// The controls that say how a table is to be read.

import { $, plural } from "./dom.js";
import { input, set } from "./input.js";

const OPTIONS = ["header_row", "delimiter", "encoding", "quotes"]; // ids of their controls, too

function offer(id, options, value) {
  $(id).replaceChildren(...options);
  $(id).value = value;
  $(id).parentElement.hidden = options.length < 2;
}

/** `found` is the server's account of the table, or its refusal, if there is a table. */
export function drawReading(found = {}) {
  const { columns = [], column, sheets = [], sheet, headed, rows, names, option } = found;
  const isFile = Boolean(input.file?.name);
  offer("column", columns.map((name, position) => new Option(name, position)), column);
  offer("sheet", sheets.map((name) => new Option(name, name)), sheet ?? input.reading.sheet);
  $("headed").checked = headed;
  $("headed").parentElement.hidden = isFile || columns.length < 2;
  $("options").hidden = !isFile;
  $("options").open ||= Boolean(option);
  for (const id of OPTIONS) $(id).value = input.reading[id] ?? "";
  $("file-size").textContent = names
    ? `${plural(rows, "row")} · ${plural(names.length, "distinct name")}`
    : "";
}

/** `changed` hears when the table is to be read in another way. */
export function onReading(changed) {
  function read(changes) {
    set({ reading: { ...input.reading, ...changes } });
    changed();
  }

  $("column").onchange = () => read({ column: Number($("column").value) });
  $("sheet").onchange = () => read({ sheet: $("sheet").value, column: null });
  $("headed").onchange = () =>
    read({ header_row: Number($("headed").checked), column: Number($("column").value) });
  for (const id of OPTIONS) {
    const value = () => ($(id).type === "number" ? $(id).valueAsNumber : $(id).value);
    $(id).onchange = () => read({ [id]: $(id).value ? value() : null, column: null });
  }
}
