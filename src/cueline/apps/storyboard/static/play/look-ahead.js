// Asks for the frames and speech that lie ahead of the playhead, before anything else.
import { post } from "/static/js/api.js";
import { coalesced } from "/static/js/events.js";
import { postSpending } from "/static/js/spending.js";
import { toast } from "/static/js/toasts.js";

export const AHEAD_SECONDS = 60;
const MOST_SECONDS = 600;

export class LookAhead {
  #shot;
  #confirm = false;
  #isRefused = false;
  /** False once the server has said that nothing is on its way. */
  isComing = true;

  constructor(doc) {
    this.url = `${doc.url}/ahead`;
  }

  /** Resolves once the server has answered, and the person too if it costs money. */
  startAt(item) {
    this.#shot = { item, seconds: 0 };
    return this.#ask();
  }

  /** `force` asks again for the same shot, as after an edit. */
  from(shot, force) {
    if (this.#isRefused || (shot.item === this.#shot?.item && !force)) return;
    [this.#shot, this.isComing] = [shot, true];
    this.#askSoon();
  }

  #askSoon = coalesced(() => this.#ask(), 250);

  async #ask() {
    if (this.#isRefused) return;
    // It asks once for each shot, so a long one must reach well past its own end.
    const seconds = Math.min(Math.max(AHEAD_SECONDS, this.#shot.seconds + AHEAD_SECONDS / 2), MOST_SECONDS);
    const body = { shot: this.#shot.item, seconds, confirm: this.#confirm };
    const answer = await post(this.url, body).catch(async (error) => {
      if (error.code !== "needs_confirmation") return void (error.code === "offline" || toast(error.message, { failed: true }));
      // The question is about the rest of the film, so it is asked once.
      const agreed = await postSpending(this.url, body);
      [this.#confirm, this.#isRefused] = [Boolean(agreed), !agreed];
      return agreed;
    });
    this.isComing = answer?.asked.length > 0;
  }
}
