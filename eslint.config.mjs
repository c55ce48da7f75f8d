import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

/** These folders hold types and helpers with no state, and any other folder may import them. */
const SHARED = ['api', 'core', 'util', 'text', 'image'];

/** For each folder, the other folders of the project that it may import. */
const MAY_IMPORT = {
  kernels: [],
  'server/util': [],
  'server/text': ['util'],
  'server/image': ['util', 'core'],
  'server/core': ['util', 'text'],
  'server/api': ['util', 'core'],
  'server/decode': ['kernels'],
  'server/input': ['core', 'util', 'image'],
  'server/extract': SHARED,
  'server/layout': [...SHARED, 'kernels', 'extract'],
  'server/analysis': [...SHARED, 'extract', 'layout'],
  'server/verify': [...SHARED, 'extract', 'layout'],
  'server/structure': ['util', 'core', 'text'],
  'server/markdown': [...SHARED, 'structure'],
  'server/results': [...SHARED, 'markdown'],
  'server/models': [...SHARED, 'kernels', 'decode'],
  'server/workers': [...SHARED, 'kernels', 'input', 'analysis', 'models'],
  'server/pipeline': [...SHARED, 'input', 'analysis', 'models', 'workers', 'verify', 'markdown', 'results'],
  'server/session': [...SHARED, 'markdown', 'results', 'pipeline'],
  'server/tasks': [...SHARED, 'layout', 'models', 'verify', 'markdown', 'pipeline'],
  'server/lsp': [...SHARED, 'models', 'markdown', 'results', 'pipeline', 'session', 'tasks'],
  'server/mcp': [...SHARED, 'results', 'pipeline', 'session'],
  'server/cli': [...SHARED, 'models', 'results', 'pipeline', 'tasks', 'mcp'],
  src: SHARED,
  media: ['api', 'core', 'util', 'text'],
};
const UNSHIPPED = ['bench', 'scripts', 'test', 'training'];
const PARTS = [...Object.keys(MAY_IMPORT).map((folder) => folder.replace('server/', '')), ...UNSHIPPED];

const layers = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const banned = PARTS.filter((part) => !allowed.includes(part) && !folder.endsWith(part));
  const patterns = [{ regex: `^(\\.\\./)+(server/)?(${banned.join('|')})(/|$)`, message: 'Imports run one way.' }];
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

/** Among the folders that are not shipped, training may import bench, and both may import scripts. None imports the tests. */
const toolLayers = ['scripts', 'bench', 'training'].map((folder, at, tools) => {
  const regex = `^(\\.\\./)+(${[...tools.slice(at + 1), 'test'].join('|')})/`;
  const patterns = [{ regex, message: 'Imports run one way.' }];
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
  toolLayers,
);
