// Run by `make lint`, which installs ESLint in build/eslint.
import { createRequire } from "node:module";

const require = createRequire(new URL("build/eslint/", import.meta.url));
const [js, globals] = [require("@eslint/js"), require("globals")];

// These came before the check. The list only shrinks.
const EXEMPT = [
  "apps/comic/static/dragging.js",
  "apps/comic/static/geometry.js",
  "apps/comic/static/page.js",
  "apps/comic/static/script.js",
  "apps/comic/static/settings.js",
  "apps/comic/static/sheet.js",
  "apps/comic/static/volume.js",
  "apps/station/static/console.js",
  "apps/station/static/library.js",
  "apps/station/static/on-air.js",
  "apps/station/static/order.js",
  "apps/station/static/say.js",
  "apps/station/static/settings.js",
  "apps/storyboard/static/details.js",
  "apps/storyboard/static/outline.js",
  "apps/storyboard/static/page.js",
  "apps/storyboard/static/scene.js",
  "apps/storyboard/static/shot.js",
  "apps/storyboard/static/split.js",
  "apps/storyboard/static/style.js",
  "web/static/js/api.js",
  "web/static/js/cast.js",
  "web/static/js/conflicts.js",
  "web/static/js/dialogs.js",
  "web/static/js/dom.js",
  "web/static/js/events.js",
  "web/static/js/export.js",
  "web/static/js/fields.js",
  "web/static/js/files.js",
  "web/static/js/format.js",
  "web/static/js/grip.js",
  "web/static/js/icons.js",
  "web/static/js/importing.js",
  "web/static/js/inputs.js",
  "web/static/js/item-list.js",
  "web/static/js/live-document.js",
  "web/static/js/pages/document.js",
  "web/static/js/pages/engines.js",
  "web/static/js/pages/home.js",
  "web/static/js/pages/login.js",
  "web/static/js/pages/queue.js",
  "web/static/js/queue-progress.js",
  "web/static/js/slot-actions.js",
  "web/static/js/slot-progress.js",
  "web/static/js/slot-views.js",
  "web/static/js/structure.js",
  "web/static/js/takes.js",
  "web/static/js/toasts.js",
  "web/static/js/toolbar.js",
];

export default [
  { ignores: [".venv/", "build/", ...EXEMPT.map((name) => `src/cueline/${name}`)] },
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
