// Calls to the service. Addresses are relative, so that the page works behind a proxy's prefix.

export class Unreachable extends Error {
  message = "The server does not answer. Your work is kept, and the page resumes when it is back.";
}

/** The server's refusal. That of a table names the reading `option` that would settle it. */
export class Refusal extends Error {
  constructor(status, { detail = `The server answered with status ${status}.`, ...rest }) {
    super(detail);
    Object.assign(this, { status }, rest);
  }
}

async function send(path, body) {
  const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body, wellFormed),
  };
  const response = await fetch(path, { ...options, cache: "no-store" }).catch(lost);
  if (response.status === 502) lost(); // a proxy's word for it
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

function lost() {
  throw new Unreachable();
}

export const call = async (path, body) => (await send(path, body)).json().catch(lost);

/** Let the browser save the file that the server answers with, and give its headers. */
async function download(path, body) {
  const response = await send(path, body);
  const [, name] = response.headers.get("Content-Disposition").split("filename*=utf-8''");
  const href = URL.createObjectURL(await response.blob().catch(lost));
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return response.headers;
}

/** The service in one id space. Its answers follow the choices that `unsaved` lists. */
export class Service {
  #concepts = new Map();
  #query;
  #asking;

  constructor(to, unsaved) {
    this.to = to;
    this.#query = to ? `?${new URLSearchParams({ to })}` : "";
    this.#asking = (request) => ({ ...request, to, choices: unsaved() });
  }

  health = () => call(`health${this.#query}`);

  link = (mentions) => call("review/link", this.#asking({ mentions }));

  annotate = (text) => call("review/annotate", this.#asking({ text }));

  /** The columns of a table, and the distinct names in one of them. */
  names = (table) => call("review/names", { table, to: this.to });

  /** Concepts for a mention, or for what was typed in search of a better one. */
  find = (query, typed) => call("review/find", { query, typed, to: this.to });

  downloadTable = (table) => download("review/linked-table", this.#asking({ table }));

  downloadMentions = (text) => download("review/annotated-text", this.#asking({ text }));

  /** It gives the number of those that were left out, as this vocabulary lacks their ids. */
  downloadCorrections = async () =>
    Number((await download("review/corrections-table", this.#asking({}))).get("Left-Out"));

  /** The concept with this id, or null. */
  concept(id) {
    if (!this.#concepts.has(id)) {
      const asked = call(`concepts/${encodeURIComponent(id)}${this.#query}`).catch((error) => {
        if (error.status === 404) return null;
        this.#concepts.delete(id);
        throw error;
      });
      this.#concepts.set(id, asked);
    }
    return this.#concepts.get(id);
  }
}
