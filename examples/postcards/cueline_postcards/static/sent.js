// Lists the postcards that were sent.
import { get } from "/static/js/api.js";
import { h } from "/static/js/dom.js";

const line = ({ sender, recipient }) => h("li", {}, `${sender} to ${recipient}`);

document.getElementById("sent").append(...(await get("/api/postcards/sent")).map(line));
