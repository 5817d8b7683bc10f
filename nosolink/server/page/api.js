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

const concepts = new Map();

export const health = () => call("health");

export const link = (mentions, top_k = 1) => call("link", { mentions, top_k });

/** The concept with this id, or null. */
export function concept(id) {
  if (!concepts.has(id)) {
    const asked = call(`concepts/${encodeURIComponent(id)}`);
    concepts.set(id, asked);
    asked.catch(() => concepts.delete(id));
  }
  return concepts.get(id);
}

/** Candidates for a name, or for an id. */
export async function candidates(query, count) {
  if (/^([a-z]\w*:\S+|[cd]?\d{6,9})$/i.test(query)) {
    const found = await concept(query);
    if (found) {
      const xrefs = [...new Set([...found.alt_ids, ...found.xrefs])];
      return [{ id: found.id, name: found.name, matched: found.name, xrefs }];
    }
  }
  return (await link([query], count))[0].candidates;
}
