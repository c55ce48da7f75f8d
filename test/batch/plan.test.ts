import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { planBatch } from '../../server/pipeline/batch';
import { folderWith } from '../support/files';

const empty = (names) => Object.fromEntries(names.split(' ').map((name) => [name, '']));

async function planned(files, { below = '', globs = {} } = {}) {
  const root = folderWith(files);
  const plan = await planBatch([join(root, below)], undefined, globs && [{ root, globs }]);
  return plan
    .map(({ path, skipped }) => `${skipped ? '-' : ''}${relative(root, path).replaceAll('\\', '/')}`)
    .join(' ');
}

test('a document of another type is named with advice, and shares no name', async () => {
  const plan = await planBatch([folderWith(empty('a.pdf a.docx ~$a.docx b.ts'))]);
  expect(plan).toMatchObject([
    { skipped: 'type', problem: expect.stringContaining('save it as PDF') },
    { path: expect.stringMatching(/a\.pdf$/), stemIsShared: false },
  ]);
});

test('.gitignore files count from the top of the repository down, and only in the editor', async () => {
  const files = {
    ...empty('.git/HEAD docs/a.pdf docs/a.png docs/keep/b.png docs/node_modules/x/c.pdf'),
    '.gitignore': 'node_modules/\n*.png\n',
    'docs/keep/.gitignore': '!b.png\n',
  };
  expect(await planned(files, { below: 'docs' })).toBe('docs/a.pdf -docs/a.png docs/keep/b.png -docs/node_modules');
  expect(await planned(files, { below: 'docs', globs: null })).not.toContain('-');
});

test('files.exclude counts, with its conditions', async () => {
  const files = empty('a.pdf a.tex b.pdf old/c.pdf out/d.pdf shown/e.pdf');
  const globs = { '**/*.pdf': { when: '$(basename).tex' }, '**/old': true, 'out/**': true, shown: false };
  expect(await planned(files, { globs })).toBe('-a.pdf b.pdf -old -out shown/e.pdf');
});

test('a folder that is chosen is searched although it is excluded', async () => {
  const files = { ...empty('.git/HEAD scans/a.pdf'), '.gitignore': 'scans\n' };
  expect(await planned(files, { below: 'scans', globs: { 'scans/**': true } })).toBe('scans/a.pdf');
});
