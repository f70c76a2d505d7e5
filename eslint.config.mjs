import js from '@eslint/js'
import reactHooks from 'eslint-plugin-react-hooks'
import tseslint from 'typescript-eslint'

const tests = ['**/*.test.ts', '**/*.spec.ts', 'e2e/**', 'test/**']

const oneVariableALine = {
  selector: 'VariableDeclarator[id.type=ArrayPattern] > ArrayExpression.init:not(:has(> SpreadElement))',
  message: 'Declare each variable on a line of its own.',
}

const CLIENT = '/^(db|transaction|pool)$/'
/** These give a query away, whatever the client is called. */
const PRISMA_METHOD =
  '/^(\\$((query|execute)Raw|transaction)|find(Many|First|Unique)|(create|update|delete)Many|(upsert|aggregate)$)/'
const noQuery = {
  selector: `MemberExpression:matches([object.name=${CLIENT}], [object.property.name=${CLIENT}], [property.name=${PRISMA_METHOD}])`,
  message: 'Queries belong in lib/db. Call a function there, and pass it the client.',
}

export default tseslint.config(
  { ignores: ['dist', 'out', '.next', '.tools', '**/generated', 'next-env.d.ts', 'test-results'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      eqeqeq: 'error',
      'no-restricted-syntax': ['error', oneVariableALine],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    ignores: ['lib/db/**', 'lib/queue/**', 'scripts/**', ...tests],
    rules: { 'no-restricted-syntax': ['error', oneVariableALine, noQuery] },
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
)
