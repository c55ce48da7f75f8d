import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../support/files';

/** Each file with the files that it imports at run time. An import of types alone leaves no trace. */
async function importGraph(...folders) {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: folders.map((folder) => `${folder}/**/*.ts`),
    packages: 'external',
    platform: 'node',
    format: 'esm',
    bundle: true,
    // All the files share their chunks, so each is processed once.
    splitting: true,
    outdir: 'unwritten',
    write: false,
    metafile: true,
    logLevel: 'error',
  });
  const edges = ({ imports }) => imports.filter(({ external }) => !external).map(({ path }) => path);
  return new Map(Object.entries(metafile.inputs).map(([path, input]) => [path, edges(input)]));
}

/** A depth-first search meets each cycle as an import of a file that is still on its path. */
function cyclesIn(graph) {
  const cycles = [];
  const seen = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    if (seen.has(file)) return;
    seen.add(file);
    for (const imported of graph.get(file)) visit(imported, [...path, file]);
  };
  for (const file of [...graph.keys()].sort()) visit(file, []);
  return cycles;
}

test('a cycle is reported with its files', () => {
  const graph = new Map(Object.entries({ a: ['b', 'd'], b: ['c', 'd'], c: ['b'], d: [] }));
  expect(cyclesIn(graph)).toEqual(['b > c > b']);
});

test('no file imports itself by way of others', async () => {
  const graph = await importGraph('server', 'kernels', 'src', 'media', 'scripts', 'bench', 'training');
  expect(graph.get('server/input/openSource.ts')).toContain('server/input/pdf.ts');
  expect(cyclesIn(graph)).toEqual([]);
});
