import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

/** For each folder, the folders and modules of the project that it may import, besides itself. */
const MAY_IMPORT = {
  kernels: [],
  'server/document': [],
  'server/decode': ['kernels'],
  'server/input': ['document'],
  'server/survey': ['document'],
  'server/check': ['document', 'survey'],
  'server/compose': ['document'],
  'server/revise': ['document', 'compose'],
  'server/models': ['kernels', 'document', 'decode'],
  'server/pipeline': ['kernels', 'document', 'input', 'survey', 'models', 'check', 'compose', 'protocol'],
  'server/session': ['document', 'compose', 'revise', 'pipeline', 'protocol'],
  'server/tasks': ['document', 'survey', 'models', 'check', 'compose', 'pipeline'],
  'server/lsp': ['document', 'models', 'revise', 'pipeline', 'session', 'tasks', 'protocol'],
  'server/mcp': ['document', 'pipeline', 'session'],
  'server/cli': ['document', 'pipeline', 'session', 'models', 'tasks', 'mcp'],
  src: ['document', 'protocol'],
  media: ['document', 'protocol'],
};
const UNSHIPPED = ['bench', 'scripts', 'test', 'training'];
const PARTS = [...Object.keys(MAY_IMPORT).map((folder) => folder.replace('server/', '')), 'protocol', ...UNSHIPPED];

const layers = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const banned = PARTS.filter((part) => !allowed.includes(part) && !folder.endsWith(part));
  const patterns = [{ regex: `^(\\.\\./)+(server/)?(${banned.join('|')})(/|$)`, message: 'Imports run one way.' }];
  if (folder === 'server/document') patterns.push({ regex: '^(?!\\./)', message: 'document/ imports nothing else.' });
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

export default defineConfig(
  globalIgnores(['.tools', 'dist']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['**/*.ts'],
    ignores: ['test/**'],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  layers,
);
