// Golden tests of layout and structure. Each case in test/fixtures/layouts is NAME.html, the NAME.pdf that
// scripts/printLayoutCases.ts printed from it, and the expected regions in NAME.txt, which are model-labelled.
// `npx vitest run test/layouts.test.ts --update` records them again; read each difference beside its page.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { pagefork } from './support/cli';
import { ROOT } from './support/files';
import { listRegions, snapBoxes } from './support/regionListing';

const FOLDER = join(ROOT, 'test/fixtures/layouts');
const CASES = readdirSync(FOLDER)
  .filter((file) => file.endsWith('.html'))
  .map((file) => basename(file, '.html'));
const OPTIONS = '--effort fast --line-reader none --figures none --offline --no-cache'.split(' ');
const PARSE_TIMEOUT_MS = 300_000;

const expectedPath = (name) => join(FOLDER, `${name}.txt`);
const expectedOf = (name) => (existsSync(expectedPath(name)) ? readFileSync(expectedPath(name), 'utf8') : '');
const listings = new Map();
let out;

beforeAll(async () => {
  out = mkdtempSync(join(tmpdir(), 'pagefork-test-'));
  const pdfs = CASES.map((name) => join(FOLDER, `${name}.pdf`));
  const { status, stderr } = await pagefork(['parse', ...pdfs, '--out', out, ...OPTIONS]);
  expect(status, stderr).toBe(0);
  const read = (file) => readFileSync(join(out, file), 'utf8');
  for (const name of CASES) {
    const listing = listRegions(JSON.parse(read(`${name}.pagefork.json`)), read(`${name}.md`));
    listings.set(name, snapBoxes(listing, expectedOf(name)));
  }
}, PARSE_TIMEOUT_MS);

afterAll(() => rmSync(out, { recursive: true, force: true }));

test.each(CASES)('%s has the expected regions', async (name) => {
  await expect(listings.get(name)).toMatchFileSnapshot(expectedPath(name));
});
