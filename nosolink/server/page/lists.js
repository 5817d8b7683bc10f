// What is reviewed: the distinct mentions of a table or of running text, and their links.
//
// Both kinds have `counts` (mention -> how often, in order of appearance), `links` (mention -> the
// service's row), and `refresh`, which brings the links up to date with changed choices.

import { queue } from "./queue.js";

export const SURE = 0.8; // a link below this confidence is doubtful

const BATCH = 1000; // mentions a request

export const isDoubtful = (link) => !link.corrected && link.confidence < SURE;

/** A choice holds in every id space, so having no id in this one must not become "no concept". */
export const isConfirmable = (link) => !link.fault && link.reason !== "no mapping";

/** A choice may also answer the mentions that share this with its own. The server decides. */
const kin = (mention) => mention.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

export class NameList {
  links = new Map();
  #service;
  #waiting;
  #inTurn = queue(); // so that an answer from before a choice never lands on one from after it

  /** `earlier` is a list of the same service, whose fresh links need not be asked for again. */
  constructor(service, names, earlier) {
    this.#service = service;
    this.counts = new Map(names);
    for (const [mention, link] of earlier instanceof NameList ? earlier.links : []) {
      if (this.counts.has(mention) && !link.stale) this.links.set(mention, link);
    }
    this.#waiting = [...this.counts.keys()].filter((mention) => !this.links.has(mention));
    this.#waiting.sort((a, b) => this.counts.get(b) - this.counts.get(a));
  }

  /** Link a batch of names, the most frequent first, and tell whether there was one. */
  async linkMore() {
    const batch = this.#waiting.splice(0, BATCH);
    if (batch.length) await this.#inTurn(() => this.#link(batch));
    return batch.length > 0;
  }

  refresh(changed) {
    const kins = new Set(changed.map(kin));
    const staled = () => {
      const links = [...this.links.values()].filter((link) => kins.has(link.kin));
      for (const link of links) link.stale = true;
      return links.map(({ text }) => text);
    };
    staled();
    return this.#inTurn(async () => {
      const waiting = staled();
      while (waiting.length) await this.#link(waiting.splice(0, BATCH));
    });
  }

  async #link(mentions) {
    const links = await this.#service.link(mentions);
    for (const link of links) this.links.set(link.text, { ...link, kin: kin(link.text) });
  }
}

export class Passage {
  annotations = [];
  byMention = new Map(); // mention -> its annotations
  counts = new Map();
  links = new Map();
  #service;
  #inTurn = queue();

  constructor(service, text) {
    this.#service = service;
    this.text = text;
  }

  static async of(service, text) {
    const passage = new Passage(service, text);
    await passage.refresh();
    return passage;
  }

  linkMore = async () => false;

  refresh() {
    return this.#inTurn(async () => {
      this.annotations = await this.#service.annotate(this.text);
      this.byMention = Map.groupBy(this.annotations, ({ text }) => text);
      const groups = [...this.byMention];
      this.counts = new Map(groups.map(([mention, found]) => [mention, found.length]));
      this.links = new Map(groups.map(([mention, [first]]) => [mention, first]));
    });
  }
}
