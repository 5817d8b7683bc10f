// Following the server: its restarts, its id spaces, and others' changes to its corrections file.

import { call, Service, Unreachable } from "./api.js";
import { $, say } from "./dom.js";
import { input, set } from "./input.js";
import { update } from "./review.js";
import { state } from "./state.js";
import { drawChoices, drawVocabulary } from "./summary.js";

const INTERVAL = 1500; // milliseconds between looks at the server

let run = null; // the run of the server that the answers are from; null after a failure
let looking = false;

/** Show the id space that is chosen, with no answer from before. Opening one may take a while. */
async function enter() {
  const { to: own, id_spaces } = await call("health");
  const spaces = own ? id_spaces : ["", ...id_spaces];
  const to = spaces.includes(input.to) ? input.to : own ?? "";
  const service = new Service(to || null, state.choices.unsaved);
  $("to").replaceChildren(...spaces.map((space) => new Option(space || "Default", space)));
  $("ids").hidden = spaces.length < 2;
  Object.assign($("to"), { value: to, disabled: true });
  try {
    Object.assign(state, { health: await service.health(), service });
  } catch (error) {
    if (error.status !== 422) throw error;
    set({ to: state.service?.to ?? "" }); // it cannot be opened, so go back
    if (!state.service) return enter();
    $("to").value = input.to;
    throw error;
  } finally {
    $("to").disabled = false;
  }
  drawVocabulary();
  update();
}

async function look() {
  if (looking) return;
  looking = true;
  try {
    const now = await call("review/state");
    const { choices } = state;
    if (now.run !== run || now.file?.version !== choices.file?.version || choices.isWaiting()) {
      await choices.follow(now.file).catch(report);
      drawChoices();
    }
    if (now.run !== run) await enter();
    run = now.run;
    say("away", null);
  } catch (error) {
    run = null;
    say("away", error.message);
  } finally {
    looking = false;
  }
}

/** Show an error. After one from a server that is away, all is asked again when it is back. */
export function report(error) {
  const away = error instanceof Unreachable || error.status === 503;
  if (away) run = null;
  say(away ? "away" : "problem", error.message);
}

export function connect() {
  $("to").onchange = () => {
    set({ to: $("to").value });
    return enter();
  };
  setInterval(() => document.hidden || look(), INTERVAL);
  addEventListener("visibilitychange", () => document.hidden || look());
  look();
}
