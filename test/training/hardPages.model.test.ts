// The generated pages that the flywheel found hardest.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scorePage } from '../../bench/score/dpBench';
import { pagefork } from '../support/cli';
import { folderWith, ROOT } from '../support/files';

const FOLDER = join(ROOT, 'test/fixtures/hardPages');
// Another CPU rounds otherwise, and a hard page has many near ties.
const MARGIN = 0.1;
// A known fault: with no line reader, the model merges these two near-equal words of a footer, and nothing flags it.
const KNOWN_LOSSES = ['Alabamo', 'Albama'];

test.each(readdirSync(FOLDER).filter((name) => name.endsWith('.json')))(
  '%s is read no worse, and loses no more words in silence',
  async (name) => {
    const { image, scores, truth } = JSON.parse(readFileSync(join(FOLDER, name), 'utf8'));
    const [out, stem] = [folderWith(), name.replace('.json', '')];
    const options = '--line-reader none --decode forked --keep-furniture --tables html --figures none'.split(' ');
    expect((await pagefork(['parse', join(FOLDER, image), '--out', out, ...options])).status).toBe(0);
    const markdown = readFileSync(join(out, `${stem}.md`), 'utf8');
    const [{ regions }] = JSON.parse(readFileSync(join(out, `${stem}.pagefork.json`), 'utf8')).pages;
    expect(scorePage(truth, markdown).nid).toBeGreaterThan(scores.nid - MARGIN);
    const words = truth.match(/\p{L}+/gu);
    const lost = words.filter((word) => !markdown.includes(word) && !KNOWN_LOSSES.includes(word));
    expect(lost.length < 0.02 * words.length || regions.some(({ flags }) => flags.length > 0)).toBe(true);
  },
);
