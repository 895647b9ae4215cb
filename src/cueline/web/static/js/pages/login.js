// Signs in with the token from the form, or from the link that the server printed.
import { post } from "../api.js";
import { attempt } from "../toasts.js";

async function signIn(token) {
  await post("/api/session", { token: token.trim() });
  location.reload();
}

document.getElementById("login").onsubmit = (event) => {
  event.preventDefault();
  attempt(() => signIn(event.target.elements.token.value));
};

const linked = new URLSearchParams(location.hash.slice(1)).get("token");
if (linked) {
  history.replaceState(null, "", location.pathname);
  attempt(() => signIn(linked));
}
