// Turns an action into a listener that runs it once for one press.
import { attempt } from "./toasts.js";

// Shared, since an action may redraw the page and put another button under the pointer.
let lastTookTime = false;

/**
 * The listener does nothing while its action runs, or for the second click of a double click.
 * Actions that end at once, such as a step in the player, repeat as fast as they are pressed.
 */
export function pressed(action) {
  let isRunning = false;
  return async (event) => {
    if (isRunning || (event.detail > 1 && lastTookTime)) return;
    const element = event.currentTarget;
    isRunning = element.ariaBusy = true;
    await attempt(() => {
      const result = action(event);
      lastTookTime = result instanceof Promise;
      return result;
    });
    isRunning = false;
    element.ariaBusy = null;
  };
}
