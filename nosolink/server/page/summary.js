// What is said around the table: the vocabulary, the review's progress, and where work is kept.

import { $, count, plural } from "./dom.js";
import { isDoubtful } from "./lists.js";
import { tally } from "./prose.js";
import { state } from "./state.js";

export function drawVocabulary() {
  const { vocabulary, concepts, names, releases } = state.health;
  const source = { builtin: "Built-in vocabulary", mondo: "Mondo" }[vocabulary] ?? vocabulary;
  const facts = [source, `${count(concepts)} concepts`, `${count(names)} names`];
  $("about").textContent = facts.filter(Boolean).join(" · ");
  $("about").title = Object.entries(releases).map((pair) => pair.join(": ")).join("\n");
}

export function drawProgress() {
  const { counts, links, annotations } = state.list;
  const sum = { linked: 0, doubtful: 0, settled: 0, rows: 0, doubtfulRows: 0 };
  for (const [mention, link] of links) {
    sum.linked += link.parts.length > 0;
    sum.doubtful += isDoubtful(link);
    sum.settled += link.corrected;
    sum.rows += counts.get(mention);
    sum.doubtfulRows += isDoubtful(link) * counts.get(mention);
  }
  $("progress").hidden = !counts.size || Boolean(annotations);
  if (annotations) {
    const said = tally(annotations).map(([assertion, times]) => `${count(times)} ${assertion}`);
    $("summary").textContent = said.join(" · ") || "No disease found";
  } else if (links.size < counts.size) {
    $("summary").textContent = `Linking ${plural(counts.size, "name")}…`;
    drawBar(links.size / counts.size, `${count(counts.size - links.size)} to go`);
  } else {
    const summary = `${count(sum.linked)} of ${count(counts.size)} linked`;
    $("summary").textContent = counts.size ? `${summary} · ${count(sum.doubtful)} doubtful` : "";
    const done = sum.rows - sum.doubtfulRows;
    const rows = `${count(done)} of ${plural(sum.rows, "row")} sure or settled`;
    drawBar(done / (sum.rows || 1), `${rows} · ${plural(sum.settled, "name")} settled`);
  }
}

function drawBar(share, words) {
  $("bar").value = share;
  $("bar-words").textContent = words;
}

export function drawChoices() {
  const { file, mentions, strays, lastStep } = state.choices;
  const [total, step] = [mentions().length, lastStep()];
  $("show-choices").dataset.count = total ? count(total) : "";
  $("save-corrections").disabled = !total;
  $("undo").disabled = !step;
  $("undo").title = step ? `Take back the last choice, for “${step.mention}”` : "";
  $("kept").textContent = file
    ? `Choices are saved in ${file.name}.`
    : "Your work is kept in this browser.";
  $("strays").hidden = !file || !strays().length;
  $("strays-words").textContent = `This browser holds ${plural(strays().length, "choice")} that `
    + `${file?.name} does not.`;
}
