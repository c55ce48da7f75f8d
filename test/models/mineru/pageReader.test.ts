import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { composeRegions } from '../../../server/markdown/page';
import { WHOLE_PAGE } from '../../../server/core/geometry';
import { DEFAULT_OPTIONS } from '../../../server/api/options';
import { parseContent } from '../../../server/models/mineru/content';
import { parseLayout } from '../../../server/models/mineru/layout';
import { openPage } from '../../../server/models/mineru/pageReader';
import { loadVocabulary } from '../../../server/models/reading/vocabulary';
import { tinyFolder, tinyPicture } from '../../support/families';
import { watching } from '../../support/watch';

const vocabulary = await loadVocabulary(join(tinyFolder('mineru'), 'tokenizer.json'));
const line = (box, label, turn = 'up') =>
  `<|box_start|>${box}<|box_end|><|ref_start|>${label}<|ref_end|><|rotate_${turn}|>\n`;
const raster = tinyPicture(280, 560);

/** A model that gives these answers in turn. An Error is thrown. */
function scripted(...answers) {
  const [asked, open] = [[], new Set()];
  async function prompt({ width, height }, task) {
    const written = answers[asked.push([task, width, height]) - 1];
    const own = {
      seconds: { vision: 1, prefill: 2 },
      close: () => open.delete(own),
      async answer(threshold, signal, onPass) {
        if (written instanceof Error) throw written;
        const tokens = written
          .split(/(<\|\w+\|>)/)
          .flatMap((part, at) => (at % 2 ? vocabulary.tag(part) : vocabulary.encode(part)));
        const ending = written.endsWith('<|im_end|>') ? 'complete' : 'truncated';
        const answer = {
          tokens,
          confidences: tokens.map((token) => (vocabulary.decode([token]) === '7' ? 0.5 : 1)),
          ending,
        };
        onPass(answer, {});
        return answer;
      },
    };
    open.add(own);
    return own;
  }
  return { vocabulary, prompt, asked, open };
}

test('a page is laid out, and each region is read from its own crop', async () => {
  const layout = [
    line('0 0 1000 100', 'title'),
    line('0 100 500 200', 'image'),
    line('0 200 200 500', 'table', 'right'),
    line('0 500 1000 600', 'equation_block'),
    line('0 500 1000 600', 'equation'),
    line('0 600 1000 800', 'list'),
    line('0 600 1000 700', 'text'),
    line('400 900 600 1000', 'page_number'),
  ];
  const model = scripted(
    `${layout.join('')}<|im_end|>`,
    'Rain in 2017<|im_end|>',
    '<fcel>Site<lcel><nl><fcel>a<b<fcel>\\(x^2\\)<nl><|im_end|>',
    '\\[ e = mc^2 \\]<|im_end|>',
    '2. Dry it<|im_end|>',
    '12',
  );
  const monitor = watching();
  const reading = await (await openPage(model, { raster }, DEFAULT_OPTIONS, monitor)).read(monitor);
  expect(model.asked.slice(0, 4)).toEqual([
    ['layout', 1036, 1036],
    ['text', 280, 56],
    ['table', 168, 56],
    ['formula', 280, 56],
  ]);
  expect(reading.blocks).toMatchObject([
    { kind: 'heading', text: 'Rain in 2017', box: [0, 0, 280, expect.closeTo(56)], unsure: [{ text: '2017' }] },
    { kind: 'figure' },
    {
      kind: 'table',
      flags: [],
      rows: [[{ text: 'Site', columnSpan: 2 }], [{ text: 'a<b' }, { text: '\uFDD0x^2\uFDD1' }]],
    },
    { kind: 'formula', text: 'e = mc^2' },
    { kind: 'list', text: 'Dry it', number: 2 },
    { kind: 'footer', text: '12', flags: [{ code: 'truncated' }] },
  ]);
  expect([reading.tiles, reading.branches, reading.passes, model.open.size]).toEqual([5, 6, 6, 0]);
  const pending = monitor.steps.flatMap(({ finished }) => finished?.filter(({ isPending }) => isPending).length ?? []);
  expect(pending).toEqual([5, 4, 3, 2, 1, 0]);
});

test('given boxes need no layout, and a fault leaves no prompt in the cache', async () => {
  const boxes = Array.from({ length: 9 }, () => ({ kind: 'text', box: [0, 0, 56, 56] }));
  const model = scripted(new Error('lost'), ...boxes.map(() => 'a'));
  const page = await openPage(model, { raster, only: [boxes[0].box] }, DEFAULT_OPTIONS, watching());
  await expect(page.readBoxes(boxes, watching())).rejects.toThrow('lost');
  expect([model.asked[0], model.open.size]).toEqual([['text', 56, 56], 0]);
  expect(model.asked.length).toBeLessThan(boxes.length);
});

test('any layout gives boxes on the page', () => {
  const box = fc.array(fc.nat(1500), { minLength: 3, maxLength: 4 }).map((sides) => sides.join(' '));
  const label = fc.constantFrom('text', 'list', 'equation_block', 'constructor', '');
  const lines = fc.array(
    fc.oneof(
      fc.string(),
      fc.tuple(box, label, fc.constantFrom('left', 'x')).map((parts) => line(...parts)),
    ),
  );
  fc.assert(
    fc.property(lines, (written) =>
      parseLayout(written.join(''), { width: 1000, height: 1000 }).every(
        ({ kind, box: [left, top, right, bottom], quarterTurns }) =>
          typeof kind === 'string' &&
          quarterTurns >= 0 &&
          left < right &&
          top < bottom &&
          right <= 1000 &&
          bottom <= 1000,
      ),
    ),
  );
});

test('any answer composes, and keeps its words', () => {
  const pieces = [
    '<fcel>',
    '<ecel>',
    '<lcel>',
    '<ucel>',
    '<xcel>',
    '<nl>',
    '<|MASK|>',
    ' word ',
    '\n',
    '- ',
    '\\(',
    '<',
  ];
  const kinds = fc.constantFrom('table', 'text', 'list', 'formula', 'code', 'heading');
  fc.assert(
    fc.property(kinds, fc.array(fc.constantFrom(...pieces)), (kind, written) => {
      const block = { ...parseContent(kind, written.join('')), box: WHOLE_PAGE, reader: 'model' };
      const [{ markdown }] = composeRegions([block], { page: 1, tables: 'auto' });
      expect(markdown.match(/word/g)?.length ?? 0).toBe(written.filter((piece) => piece === ' word ').length);
    }),
  );
});
