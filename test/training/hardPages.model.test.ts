// The generated pages that the flywheel found hardest. The model reads each of them once, for all the tests.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scorePage } from '../../bench/score/dpBench';
import { pagefork } from '../support/cli';
import { ROOT } from '../support/files';

const FOLDER = join(ROOT, 'test/fixtures/hardPages');
const PAGES = readdirSync(FOLDER)
  .filter((file) => file.endsWith('.json'))
  .map((file) => ({ stem: basename(file, '.json'), ...JSON.parse(readFileSync(join(FOLDER, file), 'utf8')) }));
const OPTIONS = '--line-reader none --decode forked --keep-furniture --tables html --figures none'.split(' ');
// Another CPU rounds otherwise, and a hard page has many near ties.
const MARGIN = 0.1;
/** With no OCR engine, the model misreads these lines, and nothing flags them. Each is a test that is expected to fail. */
const FAILING_LINES = [
  // The two near-equal words become one "Alabama".
  '98 | Have Included Alibamu Alabamo Albama Alebamon',
  // The old-style figures are read as "1.1".
  'Figure 1.11: Weapons to client states',
];

const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** The words of a line that are missing from the region that holds most of it, unless that region has a flag. */
function lostInSilence(line, regions) {
  const words = wordsOf(line);
  const [{ region, lost }] = regions
    .map((region) => ({ region, lost: words.filter((word) => !wordsOf(region.markdown).includes(word)) }))
    .sort((a, b) => a.lost.length - b.lost.length);
  // A region that holds none of the line is not the line's, so its flag says nothing about the loss.
  return lost.length < words.length && region.flags.length > 0 ? [] : lost;
}

describe.each(PAGES)('$stem', ({ stem, image, scores, truth }) => {
  const lines = truth.split('\n').filter((line) => wordsOf(line).length > 0);
  let out, markdown, regions;

  beforeAll(async () => {
    out = mkdtempSync(join(tmpdir(), 'pagefork-test-'));
    const { status, stderr } = await pagefork(['parse', join(FOLDER, image), '--out', out, ...OPTIONS]);
    expect(status, stderr).toBe(0);
    markdown = readFileSync(join(out, `${stem}.md`), 'utf8');
    [{ regions }] = JSON.parse(readFileSync(join(out, `${stem}.pagefork.json`), 'utf8')).pages;
  });

  afterAll(() => rmSync(out, { recursive: true, force: true }));

  test('is read no worse than when it was recorded', () => {
    expect(scorePage(truth, markdown).nid).toBeGreaterThan(scores.nid - MARGIN);
  });

  for (const line of lines) {
    const declare = FAILING_LINES.includes(line) ? test.fails : test;
    declare(`keeps every word, or flags the region, of: ${line}`, () => {
      expect(lostInSilence(line, regions)).toEqual([]);
    });
  }
});
