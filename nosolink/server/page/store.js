// What the browser keeps: each tab's input, and the choices that are in no file.

const INPUTS = 20; // the latest are kept, since nothing tells whether a closed tab will come back

const result = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

const opening = indexedDB.open(`nosolink ${location.pathname}`);
opening.onupgradeneeded = () => {
  opening.result.createObjectStore("inputs", { keyPath: "tab" }).createIndex("time", "time");
  opening.result.createObjectStore("choices", { keyPath: "mention" });
};
const database = await result(opening);
const otherTabs = new BroadcastChannel(database.name);

const reading = (name) => database.transaction(name).objectStore(name);

/** Change a store, all at once and for good. */
function write(name, change) {
  const transaction = database.transaction(name, "readwrite", { durability: "strict" });
  change(transaction.objectStore(name));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () =>
      reject(new Error(`This browser could not keep your work: ${transaction.error?.message}`));
  });
}

// A duplicated tab inherits the session of one that is still open, and must not share its input.
const inherited = sessionStorage.tab ?? "";
const tab = inherited && !sessionStorage.open ? inherited : String(Math.random());
Object.assign(sessionStorage, { tab, open: "yes" });
addEventListener("pageshow", () => sessionStorage.setItem("open", "yes"));
addEventListener("pagehide", () => sessionStorage.removeItem("open"));

export const keepInput = (input) =>
  write("inputs", (inputs) => inputs.put({ tab, time: Date.now(), input }));

/** This tab's input; in a new tab, the latest of any. */
export async function keptInput() {
  const tabs = await result(reading("inputs").index("time").getAllKeys());
  const from = tabs.includes(inherited) ? inherited : tabs.at(-1);
  const kept = await result(reading("inputs").get(from ?? ""));
  const old = tabs.slice(0, -INPUTS).filter((other) => other !== tab);
  await write("inputs", (inputs) => old.forEach((other) => inputs.delete(other)));
  if (kept && from !== tab) await keepInput(kept.input);
  return kept?.input;
}

export const keptChoices = () => result(reading("choices").getAll());

export async function keepChoices(records, dropped = []) {
  await write("choices", (choices) => {
    records.forEach((record) => choices.put(record));
    dropped.forEach((mention) => choices.delete(mention));
  });
  otherTabs.postMessage("choices");
}

export async function clear() {
  for (const name of database.objectStoreNames) await write(name, (store) => store.clear());
  otherTabs.postMessage("cleared");
}

/** Hear of it when another tab has changed the "choices", or has "cleared" everything. */
export function onNews(news, listener) {
  otherTabs.addEventListener("message", ({ data }) => data === news && listener());
}
