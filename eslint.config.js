import js from '@eslint/js'
import reactHooks from 'eslint-plugin-react-hooks'
import { defineConfig, globalIgnores } from 'eslint/config'
import globals from 'globals'
import ts from 'typescript-eslint'

const impure = [
  'process',
  'Buffer',
  'window',
  'document',
  'performance',
  'Date',
  'fetch',
  'console',
]

/** Refuses text that matches a pattern for a command-line option. */
const noOptions = (pattern) => [
  'error',
  ...['Literal[value', 'TemplateElement[value.raw', 'JSXText[value'].map((node) => ({
    selector: `${node}=/${pattern}/]`,
    message: "Only main/cli names options. Give the message a remedy with the option's setting.",
  })),
]
const option = String.raw`(?<![\w-]|var\()--[a-z]`

export default defineConfig(
  globalIgnores(['out', 'dist', 'test-results', 'wasm/*/built']),
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ['{main,preload,renderer}/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
      'max-lines': ['error', { max: 350, skipBlankLines: true, skipComments: true }],
    },
  },
  {
    files: ['main/**/*.ts'],
    ignores: [
      'main/cli/**',
      // These write the command lines of other programs.
      'main/formats/scratch-folder.ts',
      'main/jobs/preprocessing/brainchop.ts',
      'main/services/cluster/scripts.ts',
    ],
    rules: { 'no-restricted-syntax': noOptions(option) },
  },
  {
    files: ['renderer/**/*.{ts,tsx}'],
    // A text that begins with two dashes is the name of a CSS property.
    rules: { 'no-restricted-syntax': noOptions(`(?!^)${option}`) },
  },
  { files: ['renderer/**'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['main/engine/**'],
    rules: {
      'no-restricted-globals': ['error', ...impure],
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random', message: 'Use a seeded Random.' },
      ],
    },
  },
)
