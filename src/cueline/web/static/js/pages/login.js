// Signs in with the token from the form, or from the link that the server printed.
import { post } from "../api.js";
import { onSubmit } from "../forms.js";
import { attempt } from "../toasts.js";

async function signIn(token) {
  await post("/api/session", { token: token.trim() });
  location.reload();
}

onSubmit(document.getElementById("login"), ({ token }) => signIn(token));

const linked = new URLSearchParams(location.hash.slice(1)).get("token");
if (linked) {
  history.replaceState(null, "", location.pathname);
  attempt(() => signIn(linked));
}
