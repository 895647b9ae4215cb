// Before a large render: the runs for each engine, and how long they should take.
import { post } from "../api.js";
import { dialog } from "../dialogs.js";
import { h } from "../dom.js";
import { capitalised } from "../format.js";
import { button } from "../icons.js";

const LARGE_SECONDS = 120;
const LARGE_UNTIMED_RUNS = 100;
const MAKES = { speech: "Voices", image: "Pictures", video: "Clips" };

export const makes = (capability) => MAKES[capability] ?? capitalised(capability);
const sum = (costs, key) => costs.reduce((total, cost) => total + cost[key], 0);

export function roughly(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return "under a minute";
  return minutes < 60 ? `about ${minutes} min` : `about ${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Resolves to what the request should add, or to null if the person would rather not. */
export async function agreeToRender(doc, under) {
  const { costs } = await post(`${doc.url}/render`, { under, dry_run: true });
  const untimed = costs.filter(({ seconds }) => seconds === null);
  if (sum(costs, "seconds") < LARGE_SECONDS && sum(untimed, "runs") <= LARGE_UNTIMED_RUNS) return {};
  const paid = costs.filter((cost) => cost.paid);
  const row = ({ capability, engine, runs, seconds }) => {
    const time = seconds === null ? (engine ? "not timed yet" : "waits") : roughly(seconds);
    return h("tr", {}, h("th", { scope: "row" }, makes(capability)), [engine ?? "no engine", runs.toLocaleString(), time].map((each) => h("td", {}, each)));
  };
  const table = h("table.estimate", {}, h("tr", {}, ["Makes", "Engine", "Runs", "Time"].map((each) => h("th", {}, each))), costs.map(row));
  const bill = paid.length && h("p.notice", {}, `This may cost money: ${paid.map(({ engine }) => engine).join(" and ")} will use your API key.`);
  const note = h("p.quiet.small", {}, "Times come from each engine's own recent runs. You can keep working meanwhile, and stop at any point.");
  return new Promise((resolve) => {
    const render = button("Render", () => element.close("render"), { glyph: "render", look: "primary" });
    const element = dialog("A large render", [table, bill, note, h(".actions", {}, button("Cancel", () => element.close()), render)]);
    element.addEventListener("close", () => resolve(element.returnValue ? { confirm: paid.length > 0 } : null));
  });
}
