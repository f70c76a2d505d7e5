import js from '@eslint/js'
import reactHooks from 'eslint-plugin-react-hooks'
import tseslint from 'typescript-eslint'

const tests = ['**/*.test.ts', '**/*.spec.ts', 'e2e/**']

/** Data flows one way, so each layer may not import the layers after it. */
const layer = (files, forbidden, allowTypeImports = false) => ({
  files,
  ignores: tests,
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      { patterns: [{ regex: `^(@/|(\\.\\./)+)(${forbidden.join('|')})(/|$)`, allowTypeImports }] },
    ],
  },
})

export default tseslint.config(
  { ignores: ['dist', 'out', '.next', 'lib/db/generated', 'next-env.d.ts', 'test-results'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  { files: ['app/**'], ...reactHooks.configs.flat.recommended },
  {
    files: [...tests, '**/*.mjs'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly' } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  layer(['lib/**'], ['app', 'ingest', 'cli']),
  layer(['lib/abi/**', 'lib/checks/**'], ['app', 'ingest', 'cli', '(lib/)?db', '(lib/)?api']),
  layer(['ingest/**'], ['app', 'cli']),
  layer(['app/**'], ['ingest', 'cli', 'lib/db', 'lib/api'], true),
)
