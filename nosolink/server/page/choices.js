// The curator's choices. Each gives a mention an answer, {ids, broader}. No ids: "no concept".
//
// Each is first kept in the browser. If the server has a file that the page may write, it is then
// sent there, and the browser drops it only once the server has said that it is saved.

import { call, Unreachable } from "./api.js";
import { queue } from "./queue.js";
import { keepChoices, keptChoices } from "./store.js";

const STEPS = 1000; // that can be undone
const BATCH = 2000; // choices sent at a time; the rest go on waiting

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Choices {
  file = null; // the server's, as {name, key, version}
  #saved = new Map(); // mention -> its answer in that file
  #kept = new Map(); // mention -> {mention, answer, was, file}; no answer deletes its row
  #steps = JSON.parse(sessionStorage.steps ?? "[]"); // each as {mention, before, after}
  #inTurn = queue();
  #touched = new Set();
  #listener;

  /** `listener` hears the mentions whose choices have changed, or have been saved. */
  constructor(listener) {
    this.#listener = listener;
  }

  /** A mention's answer, or null if it has no choice. */
  get = (mention) =>
    (this.#kept.has(mention) ? this.#kept.get(mention).answer : this.#saved.get(mention) ?? null);

  isSaved = (mention) => this.#saved.has(mention) && !this.#kept.has(mention);

  mentions = () => [...new Set([...this.#saved.keys(), ...this.#kept.keys()])].filter(this.get);

  unsaved = () => [...this.#kept.values()].map(({ mention, answer }) => ({ mention, answer }));

  /** Those in the browser that were made with no file, or for another one. */
  strays = () =>
    [...this.#kept.values()].filter(({ answer, file }) => answer && file !== this.file?.key);

  isWaiting = () => this.#waiting().length > 0;

  /** The latest step, or the latest for one mention. */
  lastStep = (mention) => this.#steps.findLast((step) => !mention || step.mention === mention);

  /** Wait for all that was asked for so far. */
  settled = () => this.#inTurn(() => {});

  /** Give a mention this answer, or with null take its choice away. */
  choose = (mention, answer) => this.#changing(async () => {
    const step = { mention, before: this.get(mention), after: answer };
    if (same(step.before, answer)) return;
    await this.#keep(mention, answer);
    this.#remember([...this.#steps, step]);
    await this.#save();
  });

  /** Take back `lastStep`, and tell whose it was. */
  undo = (mention) => this.#changing(async () => {
    const step = this.lastStep(mention);
    if (!step) return null;
    this.#remember(this.#steps.filter((other) => other !== step));
    this.#touched.add(step.mention);
    if (!same(this.get(step.mention), step.after)) {
      throw new Error(`“${step.mention}” has been changed elsewhere since, so it stays as it is.`);
    }
    await this.#keep(step.mention, step.before);
    await this.#save();
    return step.mention;
  });

  saveStrays = () => this.#changing(async () => {
    await keepChoices(this.strays().map(({ mention, answer }) => this.#record(mention, answer)));
    await this.#readKept();
    await this.#save();
  });

  /** Catch up with the browser's store and the server's `file`, and send what waits for that. */
  follow = (file) => this.#changing(async () => {
    await this.#readKept();
    if (file?.key !== this.file?.key || file?.version !== this.file?.version) {
      await this.#readFile(file);
    }
    await this.#save();
  });

  /** Catch up with what another tab has kept, which that tab will send. */
  followTabs = () => this.#changing(() => this.#readKept());

  forgetSteps = () => this.#remember([]);

  #changing(change) {
    return this.#inTurn(async () => {
      try {
        return await change();
      } finally {
        if (this.#touched.size) this.#listener([...this.#touched]);
        this.#touched.clear();
      }
    });
  }

  #remember(steps) {
    this.#steps = steps.slice(-STEPS);
    sessionStorage.steps = JSON.stringify(this.#steps);
  }

  #waiting = () => [...this.#kept.values()].filter(({ file }) => file === this.file?.key);

  #record = (mention, answer) =>
    ({ mention, answer, was: this.#saved.get(mention) ?? null, file: this.file?.key ?? "" });

  async #keep(mention, answer) {
    const record = this.#record(mention, answer);
    const needless = !answer && !this.file;
    await (needless ? keepChoices([], [mention]) : keepChoices([record]));
    if (needless) this.#kept.delete(mention);
    else this.#kept.set(mention, record);
    this.#touched.add(mention);
  }

  async #readKept() {
    const kept = new Map((await keptChoices()).map((record) => [record.mention, record]));
    this.#compare(this.#kept, kept);
    this.#kept = kept;
  }

  async #readFile(file) {
    const { version, rows } = file ? await call("review/corrections") : { rows: [] };
    const saved = new Map(rows);
    this.#compare(this.#saved, saved);
    [this.#saved, this.file] = [saved, file && { ...file, version }];
  }

  #compare(old, now) {
    for (const mention of [...old.keys(), ...now.keys()]) {
      if (!same(old.get(mention), now.get(mention))) this.#touched.add(mention);
    }
  }

  /** Send the choices that wait for the file. While the server is away, they go on waiting. */
  async #save() {
    const waiting = this.#waiting().slice(0, BATCH);
    if (!waiting.length) return;
    const changes = waiting.map(({ mention, answer, was }) => ({ mention, answer, was }));
    const answer = await call("review/corrections", { file: this.file.key, changes })
      .catch((error) => (error instanceof Unreachable ? null : Promise.reject(error)));
    if (!answer) return;

    // What the server refused stays in the browser, unless another choice has come before it.
    const { before, version, overtaken, refused } = answer;
    const why = new Map(refused);
    const left = waiting.filter(({ mention }) => why.has(mention));
    const sent = waiting.filter(({ mention }) => !why.has(mention));
    for (const { mention, answer } of sent) {
      if (answer) this.#saved.set(mention, answer);
      else this.#saved.delete(mention);
    }
    if (before === this.file.version && !overtaken.length) this.file.version = version;
    else await this.#readFile(this.file);
    await keepChoices(left.map((r) => ({ ...r, file: "" })), sent.map(({ mention }) => mention));
    await this.#readKept();
    if (overtaken.length) {
      throw new Error(`“${overtaken[0]}” was changed elsewhere first, and shows that choice now.`);
    }
    if (left.length) throw new Error(`“${refused[0][0]}” was not saved: ${refused[0][1]}`);
  }
}
