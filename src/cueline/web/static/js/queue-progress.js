// One line and a bar for a batch of renders.
import { h } from "./dom.js";

export function queueProgress({ waiting, running, done, failed }) {
  const total = waiting + running + done + failed;
  const text = running || done || failed ? `Rendered ${done} of ${total}${failed ? `, ${failed} failed` : ""}` : `${waiting} waiting`;
  return h(".queue-progress", {}, h("span.small.quiet", {}, text), h("progress", { value: done + failed, max: total, ariaLabel: text }));
}
