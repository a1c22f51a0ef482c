import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    files: ["script/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      // The files are joined into one script, so names cross between them. tsc checks those.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Text stays text." })),
      ],
    },
  },
];
