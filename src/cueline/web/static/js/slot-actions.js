// What a person can do to a slot, or to all that is stale.
import { get, post } from "./api.js";
import { ask } from "./dialogs.js";
import { agreeToRender } from "./engines/estimate.js";
import { counted } from "./format.js";
import { unsaved } from "./saves.js";
import { postSpending } from "./spending.js";
import { toast } from "./toasts.js";
import { openSkipped } from "./troubles.js";

export const isUnfinished = (slot) => ["waiting", "rendering"].includes(slot?.state);

/** Someone is looking at this slot, so it goes ahead of a whole document's renders. */
export async function renderSlot(doc, item, slot, { anew = false } = {}) {
  if (!(await mayReplace(doc, item, slot))) return;
  await postSpending(`${doc.slotUrl(item, slot)}/render`, { new_take: anew, urgency: "soon" });
  await doc.load([item]);
}

/** Pinning the take in use says that it still fits, which ends its being stale. */
export const pinTake = (doc, item, slot, sha256) => doc.edit({ op: "pin", item, slot, sha256 });

/** Choosing among one's own uploads replaces nothing that needs a question. */
export async function useTake(doc, item, slot, { sha256, uploaded }) {
  if (uploaded || (await mayReplace(doc, item, slot))) await pinTake(doc, item, slot, sha256);
}

export async function unpinTake(doc, item, slot) {
  if (await mayReplace(doc, item, slot)) await pinTake(doc, item, slot, null);
}

export const leaveEmpty = (doc, item, slot) => doc.edit({ op: "leave_empty", item, slot });

async function mayReplace(doc, item, slot, successor = "A rendered take") {
  // Someone else may have uploaded since the page last looked.
  const { pinned, uploaded } = await get(doc.slotUrl(item, slot));
  return !(pinned && uploaded) || ask("Replace your upload?", `${successor} will be used in its place. Yours stays among the takes.`, ["Replace it"]);
}

/** Each file becomes a take, and the last is used. A page may send them elsewhere with `doc.slotForUpload`. */
export async function uploadTakes(doc, item, givenTo, files) {
  const slot = doc.slotForUpload ? await doc.slotForUpload(item, givenTo) : givenTo;
  if (!slot || !(await mayReplace(doc, item, slot, files.at(-1)?.name))) return;
  const refusals = [];
  for (const file of files) await post(`${doc.slotUrl(item, slot)}/takes`, file).catch((error) => refusals.push(`${file.name}: ${error.message}`));
  await doc.load([item]);
  const added = files.length - refusals.length;
  if (added && files.length > 1) toast(`${counted(added, "take")} added. The last is in use.`);
  if (refusals.length) toast(refusals.join("\n"), { failed: true, stays: true });
}

export async function switchEngine(doc, capability) {
  const question = `The whole document moves to the default ${capability} engine. What the old model made becomes stale, and is kept.`;
  if (await ask("Switch to another model?", question, ["Switch"])) await postSpending(`${doc.url}/switch?${new URLSearchParams({ capability })}`);
}

export const cancelRenders = (...parts) =>
  post("/api/renders/cancel", { prefix: parts.map(encodeURIComponent).join("/") });

/** Render what is missing or stale in the document, or only `under` some items. */
export async function renderStale(doc, under) {
  const agreed = await agreeToRender(doc, under);
  if (!agreed) return;
  const { owners } = (await postSpending(`${doc.url}/render`, { under, ...agreed })) ?? {};
  if (!owners) return;
  const skipped = await get(`${doc.url}/stale-pins`, (under ?? []).map((id) => ["under", id]));
  const told = [
    owners.length && `Asked for ${counted(owners.length, "render")}.`,
    skipped.total && `Skipped ${counted(skipped.total, "stale take")} that you picked or uploaded.`,
    [...unsaved].some(({ troubled }) => troubled) && "Something that you typed is not saved, so it was left out.",
  ];
  const action = skipped.total && { label: "Show", run: () => openSkipped(doc, skipped) };
  toast(told.filter(Boolean).join(" ") || "Everything is up to date.", { action });
}
