// One line and a bar for a batch of renders.
import { h } from "./dom.js";

export function queueProgress({ waiting, running, done }) {
  const total = waiting + running + done;
  const text = running || done ? `Rendered ${done} of ${total}` : `${waiting} waiting`;
  return h(".queue-progress", {}, h("span.small.quiet", {}, text), h("progress", { value: done, max: total, ariaLabel: text }));
}
