// The tools are installed in node/, so run it as node/node_modules/.bin/eslint.
import { createRequire } from "node:module";

const require = createRequire(new URL("node/", import.meta.url));
const globals = require("globals");
const js = require("@eslint/js");
const typescript = require("typescript-eslint");

export default [
  { ignores: ["build*/", "dist/", "node/dist/", "**/playwright-report/", "shared/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["*.mjs", "{node,examples,bench,tests}/**/*.{js,mjs}"],
    languageOptions: { globals: globals.node },
  },
  { files: ["examples/jest/**/*.js"], languageOptions: { globals: globals.jest } },
  ...typescript.config({
    files: ["node/src/**/*.{ts,mts}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  }),
  {
    // Its declarations must repeat Jest's own, to be merged with them.
    files: ["node/src/jest.ts"],
    rules: {
      "@typescript-eslint/no-empty-object-type": "off",
      "@typescript-eslint/no-namespace": "off",
      "@typescript-eslint/no-unused-vars": "off",
    },
  },
  {
    // The report's scripts share one scope, since a page opened from a file cannot load modules.
    files: ["**/page/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
];
