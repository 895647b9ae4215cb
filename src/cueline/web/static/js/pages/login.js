// Signs in with the token from the form.
import { post } from "../api.js";
import { onSubmit } from "../forms.js";

onSubmit(document.getElementById("login"), async ({ token }) => {
  await post("/api/session", { token: token.trim() });
  location.reload();
});
