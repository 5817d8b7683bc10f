// Calls to the service. Addresses are relative, so that the page works behind a proxy's prefix.

async function call(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Is nosolink serve still running?");
  });
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`The server answered: ${await response.text()}`);
  return response.json();
}

/** The service in one id space; with no `to`, in the one that it was started with. */
export class Service {
  #concepts = new Map();
  #query;

  constructor(to) {
    this.to = to;
    this.#query = to ? `?${new URLSearchParams({ to })}` : "";
  }

  health = () => call(`health${this.#query}`);

  link = (mentions, top_k = 1) => call("link", { mentions, top_k, to: this.to });

  annotate = (text) => call("annotate", { text, to: this.to });

  /** The concept with this id, or null. */
  concept(id) {
    if (!this.#concepts.has(id)) {
      const asked = call(`concepts/${encodeURIComponent(id)}${this.#query}`);
      this.#concepts.set(id, asked);
      asked.catch(() => this.#concepts.delete(id));
    }
    return this.#concepts.get(id);
  }

  /** Candidates for a name, or for an id. */
  async candidates(query, count) {
    if (/^([a-z]\w*:\S+|[cd]?\d{6,9})$/i.test(query)) {
      const found = await this.concept(query);
      // An id of another space has to be mapped, which linking it does.
      if (found && (!this.to || found.id.startsWith(`${this.to}:`))) {
        const xrefs = [...new Set([...found.alt_ids, ...found.xrefs])];
        return [{ id: found.id, name: found.name, matched: found.name, xrefs }];
      }
    }
    const [{ candidates, excluded }] = await this.link([query], count);
    return candidates.length ? candidates : excluded;
  }
}
