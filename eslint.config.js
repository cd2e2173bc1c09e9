import js from '@eslint/js';
import html from 'eslint-plugin-html';
import globals from 'globals';

export default [
  { ignores: ['target/', 'crates/sayso-demo/templates/', 'crates/sayso-report/html/index.html'] },
  js.configs.recommended,
  { files: ['crates/**/*.js', 'crates/**/*.html'], plugins: { html }, languageOptions: { sourceType: 'script', globals: globals.browser } },
  // The test pages are sloppy on purpose: they reach elements by id and functions from attributes.
  { files: ['crates/*/tests/pages/**/*.html'], rules: { 'no-undef': 'off', 'no-unused-vars': 'off' } },
  // The report's scripts share one scope, in which the type checker finds what is undefined.
  { files: ['crates/sayso-report/html/*.js', 'crates/sayso-serve/page/*.js'], rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }] } },
  { files: ['bench/**/*.mjs'], languageOptions: { globals: globals.node } },
  { files: ['bench/race/floor/in-page.mjs'], languageOptions: { globals: globals.browser } },
];
