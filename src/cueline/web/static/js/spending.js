// Requests that may start many runs on an engine with an API key.
import { post } from "./api.js";
import { ask } from "./dialogs.js";

/** Resolves to the answer, or to null if the person would not pay for it. */
export async function postSpending(url, body = {}) {
  try {
    return await post(url, body);
  } catch (error) {
    if (error.code !== "needs_confirmation") throw error;
    return (await ask("This may cost money", error.message, ["Render"])) && post(url, { ...body, confirm: true });
  }
}
