// A PDF whose Unicode map swaps digits, from the file to its regions.
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { onePage, stream } from '../../bench/pages/rawPdf';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { Pipeline } from '../../server/pipeline/pipeline';
import { folderWith, ROOT } from '../support/files';

const pipeline = new Pipeline(join(ROOT, 'dist'));
afterAll(() => pipeline.close());

// The page draws 7,250 and 27, and its text says 1,950 and 91. It is a quarter as tall as wide, which is one row of tiles.
const PDF = onePage({
  size: '400 100',
  content: 'BT /S 11 Tf 20 50 Td (Please pay the sum of 7,250 dollars within 27 days of this notice.) Tj ET',
  fonts: '/S << /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /ToUnicode 5 0 R >>',
  more: [
    stream(`1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <20> <7e> <0020> endbfrange
      2 beginbfchar <37> <0031> <32> <0039> endbfchar`),
  ],
});

async function parse(options) {
  const path = join(folderWith({ 'a.pdf': PDF }), 'a.pdf');
  const job = { path, options: { ...DEFAULT_OPTIONS, ...options }, signal: new AbortController().signal };
  const regions = [];
  for await (const { page } of pipeline.parse({ ...job, onProgress() {} })) regions.push(...page.regions);
  return {
    text: regions.map(({ markdown }) => markdown).join('\n'),
    codes: regions.flatMap(({ flags }) => flags.map(({ code }) => code)),
  };
}

test.each([
  { effort: 'fast' },
  { effort: 'balanced' },
  { effort: 'thorough' },
  { effort: 'balanced', lineReader: 'none' },
  { effort: 'thorough', lineReader: 'none' },
])('the drawn digits are written with %o', async (options) => {
  expect((await parse(options)).text).toContain('sum of 7,250 dollars within 27 days');
});

test('with nothing to read pixels, the numbers are left out and flagged', async () => {
  const { text, codes } = await parse({ effort: 'fast', lineReader: 'none' });
  expect(text).toMatch(/^Please pay the sum of \D*$/);
  expect(codes).toContain('untrusted-text-layer');
});
