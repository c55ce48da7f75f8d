import fc from 'fast-check';
import { writeDocument } from '../../server/markdown/documentWriter';
import { migratePage } from '../../server/results/migrate';

/** Regions one below the other. Each is its Markdown, or some of a region's fields. */
export function pageOf(number, regions, sourceHash = 'first') {
  return {
    number,
    width: 100,
    height: 100,
    sourceHash,
    regions: regions.map((given, at) => {
      const own = typeof given === 'string' ? { markdown: given } : given;
      const kind = /^ *- /.test(own.markdown) ? 'list' : 'text';
      return {
        id: `p${number}r${at + 1}`,
        kind,
        box: [0.1, at / 20, 0.9, (at + 0.8) / 20],
        reader: 'model',
        flags: [],
        ...own,
      };
    }),
  };
}

export function textOfPages(pages) {
  return written(pages).text;
}

export function doubting(markdown, text, other) {
  const span = { text, start: markdown.indexOf(text), end: markdown.indexOf(text) + text.length };
  return {
    markdown,
    flags: [{ code: 'disagreement', message: 'Differs.', span, other: { text: other, reader: 'model' } }],
  };
}

const words = fc
  .array(fc.constantFrom(...'rain mill gauge ridge 12 87 the of 雨 量'.split(' ')), { minLength: 1, maxLength: 8 })
  .map((some) => some.join(' '));
const markdown = fc.oneof(
  words,
  words.map((text) => `- ${text}`),
  words.map((text) => `## ${text}`),
  fc.tuple(words, words).map(([a, b]) => `| ${a} |\n| --- |\n| ${b} |`),
  fc.tuple(words, words).map(([a, b]) => `\`\`\`\n${a}\n\n${b}\n\`\`\``),
);

/** From few words, so that regions are often alike or equal. */
export const somePages = fc
  .array(fc.array(markdown, { maxLength: 6 }), { minLength: 1, maxLength: 4 })
  .map((pages) => pages.map((regions, at) => pageOf(at + 1, regions)));

/** A region for `laidOutPage`, which fills its column to the end of its last line. `top` and `bottom` are on 0..1. */
export function set(markdown, top, bottom, { kind, left = 0.1, right = 0.9, flags = [], ...cues } = {}) {
  kind ??= /^ *(-|\d+\.) /.test(markdown)
    ? 'list'
    : /^#/.test(markdown)
      ? 'heading'
      : /^(\||<table)/.test(markdown)
        ? 'table'
        : 'text';
  const lines = Math.max(1, Math.round((bottom - top) / 0.02));
  const isLeftOut = kind === 'header' || kind === 'footer';
  return {
    kind,
    markdown,
    flags,
    box: [left, top, right, bottom],
    cues: { size: 12, lines, room: 0, ...cues },
    ...(isLeftOut && { leftOut: true }),
  };
}

/** A page as the pipeline gives it. Markdown is the shortest way to state a region, and the migration makes typed content of it. */
export const laidOutPage = (number, regions, label) =>
  migratePage({ ...pageOf(number, regions), cues: { size: 12, ...(label && { label }) } });

/** As the command line writes them. */
export function written(pages, options = {}) {
  const document = writeDocument(pages, options);
  return { pages: document.pages, text: document.markdown };
}

const pipes = (...rows) => [rows[0], '--- | ---', ...rows.slice(1)].map((row) => `| ${row} |`).join('\n');
const html = (...rows) =>
  [
    '<table>',
    ...rows.flatMap((row) => ['  <tr>', ...row.split(' | ').map((cell) => `    <td>${cell}</td>`), '  </tr>']),
    '</table>',
  ].join('\n');
export const tables = { pipes, html };

/** Pages that start and end with all that can be joined, with furniture, notes and figures in the way. Some are blank or failed. */
export const joinablePages = fc
  .array(fc.record({ top: fc.nat(7), bottom: fc.nat(6), extras: fc.subarray([0, 1, 2, 3, 4]), state: fc.nat(11) }), {
    minLength: 2,
    maxLength: 7,
  })
  .map((plans) =>
    plans.map(({ top, bottom, extras, state }, at) => {
      const n = at + 1;
      if (state === 10) return laidOutPage(n, []);
      if (state === 11) return { ...pageOf(n, [{ markdown: '', box: [0, 0, 1, 1] }]), failure: 'it crashed' };
      const extra = (which, region) => (extras.includes(which) ? [region] : []);
      const opening = [
        `tinued on sheet ${n} with more words for $5.`,
        `- item ${n}a`,
        pipes('Site | Rain', `a${n} | 1`),
        pipes(`b${n} | 2`, `c${n} | 3`),
        html('Site | Rain', `d${n} | 4`),
        `# Part of ${n}`,
      ][top];
      const closing = [
        `A long line of sheet ${n} that is con-`,
        `A long line of sheet ${n} that goes on`,
        `- a long item ${n}z that goes on`,
        pipes('Site | Rain', `y${n} | 8`),
        html('Site | Rain', `z${n} | 9`),
      ][bottom];
      return laidOutPage(n, [
        ...extra(0, set('Valley report', 0.03, 0.05)),
        ...extra(1, set(`![Figure](a.assets/p${n}.png)`, 0.1, 0.18, { kind: 'figure' })),
        ...(opening ? [set(opening, 0.2, 0.3, { size: top === 5 ? 14 + (n % 3) * 3 : 12 })] : []),
        set(`The middle of sheet ${n} has a note.¹ It ends.`, 0.4, 0.5, { room: 20 }),
        ...(closing ? [set(closing, 0.7, 0.8)] : []),
        ...extra(2, set(`¹ The note of sheet ${n}.`, 0.82, 0.84, { kind: 'footnote', size: 9 })),
        ...extra(3, set(`Lot ${(n * 7919) % 1000}x`, 0.9, 0.92, { kind: 'footer' })),
        ...extra(4, set(`${n + 10}`, 0.95, 0.97, { kind: 'footer' })),
      ]);
    }),
  );
