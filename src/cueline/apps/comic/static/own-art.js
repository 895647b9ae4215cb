// A picture that a person gives is finished art, unless they say that it is a sketch.
import { get, path, post } from "/static/js/api.js";
import { ask } from "/static/js/dialogs.js";
import { counted } from "/static/js/format.js";
import { postSpending } from "/static/js/spending.js";
import { toast } from "/static/js/toasts.js";

const MOST_NAMED = 6;
const [SKETCH, FINISHED] = ["A sketch", "Finished art"];
const [DRAW, KEEP] = ["Draw finals from them", "Keep them as finished art"];

/** The slot that a file given to `slot` goes to, or null if the person thinks better of it. */
export async function slotForUpload(doc, id, slot) {
  if (slot !== "proof") return slot;
  // Only among the proofs might a sketch be meant.
  const proofs = document.querySelector("dialog[open]");
  if (!proofs) return "final";
  const question = "Finished art is printed as it is. From a sketch, the image engine draws the final.";
  const answer = await ask("What is this picture?", question, [SKETCH, FINISHED]);
  if (answer === FINISHED) proofs.close();
  return answer && (answer === FINISHED ? "final" : "proof");
}

export async function useOwnArt(doc, id, finished) {
  await post(doc.url + path`/items/${id}/own-art`, { finished });
  await doc.load([id]);
  toast(finished ? "It is finished art, and is printed as it is." : "It is a sketch. Its final will be drawn from it.");
}

export async function renderFinals(doc) {
  const { sketches } = await get(`${doc.url}/sketches`);
  const more = sketches.length > MOST_NAMED ? `; and ${sketches.length - MOST_NAMED} more` : "";
  const question = `You gave a picture for ${sketches.slice(0, MOST_NAMED).join("; ")}${more}. A final that is drawn from it is printed in its place.`;
  const answer = sketches.length ? await ask("Are your pictures sketches?", question, [DRAW, KEEP]) : DRAW;
  const asked = answer && (await postSpending(`${doc.url}/finals`, { keep_sketches: answer === KEEP }));
  if (!asked) return;
  const { length } = asked.owners;
  toast(length ? `Asked for the finals of ${counted(length, "page")}, covers included.` : "No final needs rendering.");
}
