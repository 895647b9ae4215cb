// What every page does: signing in by the link that the server printed, and signing out.
import { call, post } from "./api.js";
import { pressed } from "./presses.js";
import { attempt } from "./toasts.js";

async function followLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(null, "", location.pathname + location.search);
  await post("/api/session", { token });
  if (document.getElementById("login")) location.reload();
}

async function signOut() {
  await call("DELETE", "/api/session");
  location.assign("/");
}

// Opening the link in a tab that shows this page changes only the fragment.
addEventListener("hashchange", () => attempt(followLink));
attempt(followLink);
document.getElementById("sign-out")?.addEventListener("click", pressed(signOut));
