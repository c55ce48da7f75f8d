import fc from 'fast-check';
import { MarkdownJoiner } from '../../server/compose/markdown';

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
  const joiner = new MarkdownJoiner();
  return pages.map((page) => joiner.add(page)).join('');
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
