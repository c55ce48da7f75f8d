// Code and terminals from pixels, with the shipped cell network and no OCR engine.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { mayUseModel } from '../../server/analysis/effort';
import { BASE_PROFILE } from '../../server/core/modelProfile';
import { layOutBox } from '../../server/layout/drawnBox';
import { draftOf } from '../../server/pipeline/readPage';
import { modelCandidates } from '../../server/verify/candidates';
import { checkedBlocks } from '../../server/verify/check';
import { analysisOf } from '../support/analysis';
import { ROOT } from '../support/files';

const fixture = (name) => readFileSync(join(ROOT, 'test/fixtures/screens', name));
const truthOf = (name) => fixture(`${name}.txt`).toString().replaceAll('\r', '').trimEnd();
const listingsOf = (analysis) => draftOf(analysis).filter(({ kind }) => kind === 'code');
const textsIn = async (bytes) => listingsOf(await analysisOf(bytes)).map(({ text }) => text);

test.each([
  ['terminal', 'a terminal'],
  ['window', 'an editor with a file tree, a gutter, guides, a cursor and a minimap'],
  ['ligatures', 'a font with ligatures'],
  ['vim', 'numbers on the grid, and a status line'],
  ['history', "a command's own numbers"],
  ['path', "the file's path, close over the first line"],
  ['json', 'rows of one bracket'],
])('%s.png is one exact listing: %s', async (name) => {
  const analysis = await analysisOf(fixture(`${name}.png`));
  expect(listingsOf(analysis).map(({ text }) => text)).toEqual([truthOf(name)]);
  expect(mayUseModel(analysis, 'thorough')).toBe(false);
});

test('an editor and its terminal are two listings', async () => {
  const texts = await textsIn(fixture('panel.png'));
  expect(texts.map((text) => text.split('\n')[0])).toEqual(['class Pool:', '$ python pool.py --size 10']);
});

test.each(['receipt', 'prose'])('%s.png has no listing', async (name) => {
  expect((await analysisOf(fixture(`${name}.png`))).sort).toBe('scan');
});

describe('the terminal', () => {
  const terminal = () => sharp(fixture('terminal.png')).removeAlpha();

  test.each([
    ['in light colours', (image) => image.negate().png()],
    ['at twice the size', (image) => image.resize(1440).png()],
    ['as a JPEG', (image) => image.jpeg({ quality: 90 })],
  ])('reads the same %s', async (_, change) => {
    expect(await textsIn(await change(terminal()).toBuffer())).toEqual([truthOf('terminal')]);
  });

  test('has a flag on the line where something covers a word, and on no other', async () => {
    const blot = await sharp(fixture('terminal.png'))
      .extract({ left: 60, top: 60, width: 28, height: 20 })
      .flip()
      .toBuffer();
    const covered = await terminal()
      .composite([{ input: blot, left: 128, top: 134 }])
      .png()
      .toBuffer();
    const [{ text, flags }] = listingsOf(await analysisOf(covered));
    const lines = flags.map(({ span }) => text.slice(0, span.start).split('\n').length);
    expect(new Set(lines)).toEqual(new Set([7]));
    for (const { span } of flags) expect(text.slice(span.start, span.end)).toBe(span.text);
  });

  test('keeps its text against the page model, and in a box that the user draws', async () => {
    const analysis = await analysisOf(fixture('terminal.png'));
    const read = [{ kind: 'text', text: 'Reading config', box: analysis.blocks[0].box, flags: [], reader: 'model' }];
    const blocks = checkedBlocks(modelCandidates(analysis, read, BASE_PROFILE), analysis, BASE_PROFILE);
    expect(blocks).toMatchObject([{ kind: 'code', text: truthOf('terminal') }]);
    const rows = truthOf('terminal').split('\n').slice(3, 6).join('\n');
    expect(layOutBox(analysis, [0, 0.28, 1, 0.53])).toMatchObject([{ kind: 'code', text: rows }]);
  });
});
