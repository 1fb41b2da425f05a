import js from "@eslint/js";
import globals from "globals";

const parsesHtml = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  {
    files: ["crates/**/*.js", "web/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...parsesHtml.map((property) => ({ property, message: "Users' text must stay text." })),
      ],
    },
  },
  {
    files: ["tests/browser/*.js", "benches/browser/*.js"],
    // Some of a test's functions are sent to the page.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
