// What a person can do to a slot, or to all that is stale.
import { post } from "./api.js";
import { counted } from "./format.js";
import { postSpending } from "./spending.js";
import { toast } from "./toasts.js";

export const isUnfinished = (slot) => ["waiting", "rendering"].includes(slot?.state);

/** Someone is looking at this slot, so it goes ahead of a whole document's renders. */
export async function renderSlot(doc, item, slot, { anew = false } = {}) {
  await postSpending(`${doc.slotUrl(item, slot)}/render`, { new_take: anew, urgency: "soon" });
  await doc.load([item]);
}

export const pinTake = (doc, item, slot, sha256) => doc.edit({ op: "pin", item, slot, sha256 });

/** A page may set `doc.slotForUpload(item, slot)`, to send a file to another slot or to none. */
export async function uploadTake(doc, item, given, file) {
  const slot = doc.slotForUpload ? await doc.slotForUpload(item, given) : given;
  if (!slot) return;
  await post(`${doc.slotUrl(item, slot)}/takes`, file);
  await doc.load([item]);
}

export const cancelRenders = (...parts) =>
  post("/api/renders/cancel", { prefix: parts.map(encodeURIComponent).join("/") });

/** Render what is missing or stale in the document, or only `under` some items. */
export async function renderStale(doc, under) {
  const { owners } = (await postSpending(`${doc.url}/render`, { under })) ?? {};
  if (owners) toast(owners.length ? `Asked for ${counted(owners.length, "render")}.` : "Everything is up to date.");
}
