// Follows the server's events, and resumes without a gap after any break.

const RETRY_MILLISECONDS = 1000;
const warning = document.getElementById("connection");

/** `hear` gets each event; `open` comes first on every connection. */
export function follow(hear, { document: name, after } = {}) {
  let source;

  function connect() {
    source?.close();
    // A browser has six connections for one server, so tabs that nobody sees give theirs up.
    if (document.hidden) return;
    const query = Object.entries({ document: name, after }).filter(([, value]) => value !== undefined);
    source = new EventSource(`/api/events?${new URLSearchParams(query)}`);
    source.addEventListener("message", (message) => {
      warning.hidden = true;
      after = message.lastEventId || after;
      hear(JSON.parse(message.data));
    });
    source.addEventListener("error", () => {
      source.close();
      warning.hidden = false;
      setTimeout(connect, RETRY_MILLISECONDS);
    });
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}

/**
 * Calls that come together make one run of `action`. Runs never overlap, and rest in between:
 * for `restFactor` times as long as the last one took, if that is longer.
 */
export function coalesced(action, restMilliseconds, restFactor = 0) {
  let wanted = false;
  let running = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      const started = performance.now();
      try {
        await action();
      } catch (error) {
        // The stream says when the server is back, and that brings another run.
        if (!error.code) console.error(error);
      }
      const earned = Math.min(restFactor * (performance.now() - started), 3000);
      await new Promise((resolve) => setTimeout(resolve, Math.max(restMilliseconds, earned)));
    }
    running = false;
  };
}

/** Run `refresh` now, and again whenever something happens that `matters`. */
export function keepFresh(refresh, matters = () => true, restMilliseconds = 400) {
  const again = coalesced(refresh, restMilliseconds);
  follow((event) => event.type !== "progress" && (!event.at || matters(event)) && again());
  again();
  return again;
}
