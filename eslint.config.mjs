// Run by `make lint`, which installs ESLint in build/eslint.
import { createRequire } from "node:module";

const require = createRequire(new URL("build/eslint/", import.meta.url));
const [js, globals] = [require("@eslint/js"), require("globals")];

// These came before the check. The list only shrinks.
const EXEMPT = [
  "api.js",
  "board/details.js",
  "board/outline.js",
  "board/playback.js",
  "board/player.js",
  "board/scene.js",
  "board/shot.js",
  "board/split.js",
  "board/style.js",
  "cast.js",
  "comic/dragging.js",
  "comic/geometry.js",
  "comic/script.js",
  "comic/settings.js",
  "comic/sheet.js",
  "comic/volume.js",
  "conflicts.js",
  "dialogs.js",
  "dom.js",
  "events.js",
  "export.js",
  "fields.js",
  "files.js",
  "format.js",
  "grip.js",
  "icons.js",
  "importing.js",
  "inputs.js",
  "item-list.js",
  "live-document.js",
  "pages/board.js",
  "pages/comic.js",
  "pages/document.js",
  "pages/engines.js",
  "pages/home.js",
  "pages/login.js",
  "pages/queue.js",
  "queue-progress.js",
  "slot-actions.js",
  "slot-progress.js",
  "slot-views.js",
  "station/console.js",
  "station/library.js",
  "station/on-air.js",
  "station/order.js",
  "station/say.js",
  "station/settings.js",
  "structure.js",
  "takes.js",
  "toasts.js",
  "toolbar.js",
];

export default [
  { ignores: [".venv/", "build/", ...EXEMPT.map((name) => `src/cueline/web/static/js/${name}`)] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Build elements with h(), so that text stays text." })),
      ],
    },
  },
];
