import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { denseLogits } from '../../../kernels/pass';
import { isTrusted } from '../../../server/verify/check';
import { Engine } from '../../../server/decode/engine';
import { layoutHintsOf } from '../../../server/core/layoutHints';
import { DEFAULT_OPTIONS } from '../../../server/api/options';
import { ELEMENTS, LISTS } from '../../../server/models/granite/elements';
import { forkingPays } from '../../../server/models/granite/forkedReading';
import { pageReader } from '../../../server/models/granite/pageReader';
import { lineAt, analyseWith } from '../../support/analysis';
import { noise } from '../../support/tinyModel';
import { GRANITE_PROFILE } from '../../support/readings';

const TAGS = [...ELEMENTS.keys(), ...LISTS, 'doctag']
  .flatMap((name) => [`<${name}>`, `</${name}>`])
  .concat('<fcel>', '<nl>');
const PIECES = [
  ...TAGS,
  ...Array.from({ length: 501 }, (_, number) => String(number)),
  '><',
  'loc',
  ...'<>_\n abcdefghijklmnopqrstuvwxyz',
];
const FORKS = [PIECES.length, PIECES.length + 1];
const vocabulary = {
  encode: (text) => (text.match(/><|loc|\d+|[^]/g) ?? []).map((piece) => PIECES.indexOf(piece)),
  decode: (tokens) => tokens.map((token) => PIECES[token] ?? '#').join(''),
  tag: (spelling) => PIECES.indexOf(spelling),
  spelling: (token) => TAGS[token],
};
const tokensOf = (text) =>
  text
    .split(/(<\/?(?!loc)\w+>)/)
    .flatMap((part) => (TAGS.includes(part) ? vocabulary.tag(part) : vocabulary.encode(part)));

/** A model whose logits come from the text that a row sees, and from whether the adapter acts on it. */
function engineOf(logitsAfter) {
  const slots = [];
  return new Engine({
    width: 1,
    maxPositions: 2000,
    embed: (token) => Float32Array.of(token),
    decoder: {
      kvBlockSlots: 1,
      moveSlot: (from, to) => (slots[to] = slots[from]),
      async run(rows) {
        for (const { slot, embedding } of rows) slots[slot] = embedding[0];
        const seenBy = ({ attentionMask }) => attentionMask.toReversed().flatMap(([from, to]) => slots.slice(from, to));
        return rows
          .filter(({ wantsLogits }) => wantsLogits)
          .map((row) => denseLogits(logitsAfter(seenBy(row), row.isAdapted)));
      },
    },
  });
}

/** It goes on with the first of its texts that starts as the branch does. `##` stands for the fork tokens. */
function scripted(layout, ...readings) {
  const laid = layout.split('>##').flatMap((part, at) => [...(at > 0 ? FORKS : []), ...tokensOf(part)]);
  return engineOf((seen, isAdapted) => {
    const script = (isAdapted ? [laid] : readings.map(tokensOf)).find((tokens) =>
      seen.every((token, at) => token === tokens[at]),
    );
    return Float32Array.from(PIECES, (_, token) => 20 * Number(token === script?.[seen.length]));
  });
}

const ROW = 'Ten equal rows are printed';
const analysis = analyseWith([100, 200, 300].map((top) => lineAt(100, 2 * top, ROW)));
const at = (top) => `<loc_50><loc_${top}><loc_200><loc_${top + 10}>`;
const LAYOUT = `<doctag><title>${at(100)}##</title>\n<otsl>${at(200)}##<caption>${at(300)}##</caption></otsl>\n</doctag>`;
const CHILDREN = [
  `<title>${at(100)}a long title and then some more of it</title>`,
  `<otsl>${at(200)}<fcel>one<nl><caption>`,
  `<caption>${at(300)}below</caption>`,
].map((child) => `<doctag>${child}`);

async function read(engine, hints = layoutHintsOf(analysis)) {
  const shown = [];
  const monitor = { signal: new AbortController().signal, report: ({ finished }) => finished && shown.push(finished) };
  const options = { ...DEFAULT_OPTIONS, decode: 'forked', drafters: ['grammar'] };
  return {
    ...(await pageReader(
      { vocabulary, forkTokens: FORKS },
      { prefix: await engine.prefill([]), hints, extent: [1000, 1000] },
      options,
    ).read(monitor)),
    shown,
  };
}

test('children are spliced into the layout, and run while it goes on', async () => {
  const { raw, blocks, branches, passes } = await read(scripted(LAYOUT, ...CHILDREN));
  const title = 'a long title and then some more of it';
  expect(raw).toBe(
    `<doctag><title>${at(100)}${title}</title>\n<otsl>${at(200)}<fcel>one<nl><caption>${at(300)}below</caption></otsl>\n</doctag>`,
  );
  expect(blocks).toMatchObject([
    { kind: 'title', text: title, box: [100, 200, 400, 220], flags: [] },
    { kind: 'table', rows: [[{ text: 'one' }]], flags: [] },
    { kind: 'caption', text: 'below', flags: [] },
  ]);
  // The title's tag and four numbers, then its letters and its closing tag. Its `>` is drafted.
  expect([branches, passes]).toEqual([4, 5 + title.length + 1]);
});

test('each box is reported before its text', async () => {
  const { shown } = await read(scripted(LAYOUT, ...CHILDREN));
  expect(shown[0]).toMatchObject([{ kind: 'title', text: '', isPending: true, flags: [] }]);
  expect(shown.map((blocks) => blocks.map(({ isPending }) => isPending ?? false))).toContainEqual([true, false, false]);
  expect(shown.at(-1).filter(({ isPending }) => isPending)).toEqual([]);
});

test('trusted prose gets no child, and a table does', async () => {
  const { blocks, branches } = await read(
    scripted(LAYOUT, CHILDREN[1]),
    layoutHintsOf(analysis, (word) => isTrusted({ ...word, source: 'text-layer' }, GRANITE_PROFILE)),
  );
  expect(blocks).toMatchObject([{ text: ROW, flags: [] }, { rows: [[{ text: 'one' }]] }, { text: ROW, flags: [] }]);
  expect(branches).toBe(2);
});

test('a layout that leaves out most of the page is given up, and the page is read serially', async () => {
  const serial = `<doctag>${[100, 200, 300].map((top) => `<text>${at(top)}row</text>\n`).join('')}</doctag>`;
  const { raw, branches } = await read(scripted(`<doctag><title>${at(100)}##</title>\n</doctag>`, serial, CHILDREN[0]));
  expect([raw, branches]).toEqual([serial, 3]);
});

test('a layout whose boxes keep coming back to the same words is given up', async () => {
  const serial = `<doctag>${[100, 200, 300].map((top) => `<text>${at(top)}row</text>\n`).join('')}</doctag>`;
  const widening = [90, 115, 135].map((right) => at(100).replace('<loc_200>', `<loc_${right}>`));
  const boxes = [...widening, at(100), at(200), at(300)];
  const layout = `<doctag>${boxes.map((box) => `<text>${box}##</text>\n`).join('')}</doctag>`;
  expect((await read(scripted(layout, serial, ...CHILDREN))).raw).toBe(serial);
});

describe('children that read the same text are read again, after the text before them', () => {
  const TITLE = 'a long title and then some more of it';
  const pageWith = (title, caption) =>
    `<doctag><title>${at(100)}${title}</title>\n<otsl>${at(200)}<fcel>one<nl><caption>${at(300)}${caption}</caption></otsl>\n</doctag>`;
  const captionOf = (text) => `<doctag><caption>${at(300)}${text}</caption>`;

  test.each([TITLE, 'a long'])('one that read %j instead is mended', async (misread) => {
    const page = pageWith(TITLE, 'below');
    const { raw, blocks, passes } = await read(scripted(LAYOUT, page, CHILDREN[1], captionOf(misread)));
    expect([raw, blocks.at(-1).text]).toEqual([page, 'below']);
    // The title is not read twice.
    expect(passes).toBeLessThan(2 * TITLE.length);
  });

  test('text that is really printed twice stays', async () => {
    const page = pageWith(TITLE, TITLE);
    expect((await read(scripted(LAYOUT, page, CHILDREN[1], captionOf(TITLE)))).raw).toBe(page);
  });
});

test('auto forks, but not a table that has a draft', () => {
  const hints = layoutHintsOf(analysis);
  const table = { ...hints, blocks: [{ kind: 'table', box: [0, 0, 1000, 500] }] };
  const unread = { ...table, lines: hints.lines.map((words) => words.map((word) => ({ ...word, text: '' }))) };
  expect([hints, table, unread].map(forkingPays)).toEqual([true, false, true]);
});

test('whatever the model wants, the layout is well formed', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(), async (seed) => {
      let layout = [];
      const engine = engineOf((seen, isAdapted) => {
        if (!isAdapted) return Float32Array.from(PIECES, (piece) => Number(piece === '</doctag>'));
        layout = seen.length > layout.length ? seen : layout;
        return noise(`${seed} ${seen.length}`, PIECES.length);
      });
      const options = { ...DEFAULT_OPTIONS, decode: 'forked', drafters: [] };
      const page = { prefix: await engine.prefill([]), hints: layoutHintsOf(analysis), extent: [1000, 1000] };
      await pageReader({ vocabulary, forkTokens: FORKS }, page, options).read({
        signal: new AbortController().signal,
        report() {},
      });
      const open = [];
      const text = vocabulary.decode(layout).replace(/(<loc_\d+>){3}<loc_\d+##|(<loc_\d+>)*<loc_$|\n/g, '');
      expect(text).toMatch(/^(<\/?\w+>)+$/);
      for (const [, slash, name] of text.matchAll(/<(\/?)(\w+)>/g)) {
        if (slash) expect(name).toBe(open.pop());
        else open.push(name);
      }
    }),
    { numRuns: 30 },
  ));
