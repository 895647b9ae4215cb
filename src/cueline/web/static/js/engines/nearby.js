// Offers the servers that answer on this machine.
import { get, post } from "../api.js";
import { dialog } from "../dialogs.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { button } from "../icons.js";
import { SETUP, addEngine } from "./setup.js";

const MAKES = { comfyui: "Pictures and clips", sdapi: "Pictures", "openai-chat": "Text" };

export async function lookForServers() {
  const [{ ports, found }, engines] = await Promise.all([post(`${SETUP}/look`), get("/api/engines")]);

  function row({ label, name, type, url, models }) {
    const known = engines.find((engine) => engine.url?.replace("//localhost:", "//127.0.0.1:") === url);
    const add = () => {
      element.close();
      // The other servers say for themselves which model they would use.
      const choices = type.startsWith("openai") ? models : [];
      return addEngine({ type, name, models: choices, settings: { url, model: choices[0] } });
    };
    const has = models.length === 1 ? models[0] : counted(models.length, "model");
    const facts = h(".grow", {}, h("h3", {}, label), h("p.quiet.small.words", {}, [MAKES[type] ?? "Voices", has, url].join(" · ")));
    return h(".engine-row", {}, facts, known ? h("span.badge.ready", {}, `Added as ${known.name}`) : button("Add", add, { glyph: "add" }));
  }

  const none = h("p", {}, "No server answered. Start ComfyUI, Forge (with --api), Kokoro-FastAPI, Chatterbox, Ollama or llama.cpp, and look again.");
  const tried = h("p.quiet.small", {}, `Ports tried: ${ports.join(", ") || "none"}. For a server elsewhere, choose Add an engine.`);
  const element = dialog("On this machine", [found.length ? h("div", {}, found.map(row)) : none, tried]);
}
