// The page's start: it joins the modules, and gives the toolbar's controls their jobs.

import { Refusal, Unreachable } from "./api.js";
import { Choices } from "./choices.js";
import { connect, report } from "./connection.js";
import { $, plural, say } from "./dom.js";
import { input, isProse, onInput, reset, table } from "./input.js";
import "./keys.js";
import { onReading } from "./reading.js";
import { arrange, refresh, reveal, update } from "./review.js";
import { state } from "./state.js";
import { clear, onNews } from "./store.js";
import { drawChoices } from "./summary.js";

const choices = (state.choices = new Choices(refresh));

/** Let a button make a download, once all choices so far are made. It is busy until then. */
function downloading(id, download) {
  $(id).onclick = async () => {
    if ($(id).ariaBusy) return;
    $(id).ariaBusy = true;
    try {
      await choices.settled();
      await download(state.service);
    } finally {
      $(id).ariaBusy = null;
    }
  };
}

async function cleared() {
  choices.forgetSteps();
  await choices.followTabs();
  reset();
  drawChoices();
}

downloading("save-table", (service) =>
  (isProse() ? service.downloadMentions(input.text) : service.downloadTable(table())));
downloading("save-corrections", async (service) => {
  const others = await service.downloadCorrections();
  if (others) say("problem", `Left out: ${plural(others, "choice")} for another vocabulary.`);
});
$("order").onchange = () => arrange({ order: $("order").value });
$("search").oninput = () => arrange({ search: $("search").value });
$("doubtful").onchange = () => arrange({ doubtful: $("doubtful").checked });
$("undo").onclick = async () => {
  const mention = await choices.undo();
  if (!mention) return;
  await refresh([mention]);
  reveal(mention);
};
$("save-strays").onclick = choices.saveStrays;
$("problem").onclick = () => say("problem", null);
$("clear").onclick = async () => {
  const lost = plural(choices.unsaved().length, "choice");
  const stays = choices.file ? ` ${choices.file.name} stays as it is.` : "";
  if (!confirm(`Delete the lists of all tabs, and ${lost}, from this browser?${stays}`)) return;
  await clear();
  await cleared();
};

addEventListener("unhandledrejection", (event) => {
  const { reason } = event;
  report(reason);
  if (reason instanceof Refusal || reason instanceof Unreachable) event.preventDefault();
});
addEventListener("pageshow", ({ persisted }) => persisted && choices.followTabs());
onNews("choices", choices.followTabs);
onNews("cleared", cleared);
onInput(update);
onReading(update);
connect();
