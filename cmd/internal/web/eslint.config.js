import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["static/vendor/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "one-var": ["error", "never"],
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/], TemplateElement[value.raw=/InnerHTML/]",
          message: "Text must stay text: build elements instead.",
        },
        {
          selector: ":not(ExpressionStatement, ForStatement) > :matches(AssignmentExpression, UpdateExpression)",
          message: "Make a change in a statement of its own.",
        },
        {
          selector: "VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression], AssignmentExpression[left.type=ArrayPattern]",
          message: "Give each assignment its own line.",
        },
      ],
    },
  },
];
