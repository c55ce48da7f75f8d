import { expect, test } from 'vitest';
import { composeRegions } from '../../server/markdown/page';
import { boxAround, grow } from '../../server/core/geometry';
import { blocksAfter, readingOf } from '../support/readings';
import { lineAt, analyseWith } from '../support/analysis';

/** The words between tildes are struck. */
function struckLine(x, y, text, source, look = {}) {
  const line = lineAt(x, y, text.replaceAll('~', ''), source);
  text.split(' ').forEach((word, at) => Object.assign(line.words[at], look, word.startsWith('~') && { struck: true }));
  return line;
}

async function regionsAfter(lines, kind, content) {
  const reading = readingOf(kind, content, grow(boxAround(lines), 3));
  return composeRegions(await blocksAfter(analyseWith(lines), [reading], () => reading), { page: 1, tables: 'auto' });
}

const markdownAfter = async (...given) => (await regionsAfter(...given)).map(({ markdown }) => markdown).join('\n');

test.each([
  ['text', 'A deposit of 200 350 crowns is due'],
  ['text', 'A deposit of 350 crowns is due'],
  ['code', 'A deposit of 200 350 crowns is due'],
  ['formula', 'A deposit of 200 350 crowns is due'],
])('a strike survives the %s "%s"', async (kind, read) => {
  for (const source of ['text-layer', 'line-reader']) {
    const line = struckLine(100, 300, 'A deposit of ~200~ 350 crowns is due', source);
    expect(await markdownAfter([line], kind, read)).toBe('A deposit of ~~200~~ 350 crowns is due');
  }
});

test('the model mends a letter that a strike has changed', async () => {
  const line = struckLine(100, 300, 'Dogs may enter the ~kitehen~ garden', 'line-reader');
  expect(await markdownAfter([line], 'text', 'Dogs may enter the kitchen garden')).toBe(
    'Dogs may enter the ~~kitchen~~ garden',
  );
});

test('a strike through unread ink falls on the word that the model reads there', async () => {
  const line = struckLine(100, 300, 'A deposit of ~200~ 350 crowns is due', 'ink');
  expect(await markdownAfter([line], 'text', 'A deposit of 200 350 crowns is due')).toBe(
    'A deposit of ~~200~~ 350 crowns is due',
  );
});

test('a listing keeps its strikes', async () => {
  const lines = ['limit = ~200;~', 'limit = 350;'].map((text, at) =>
    struckLine(100, 300 + 26 * at, text, 'line-reader', { monospace: true }),
  );
  expect(await markdownAfter(lines, 'code', 'limit = 200;\nlimit = 350;')).toMatch(/<del>200;<\/del>\n.*350;/);
});

test.each([
  ['~280@0.6~', '200', '~~280~~'],
  ['☑', '☐', '☑'],
  ['█', 'Smith', '█'],
  ['–', '1', '–'],
  ['✓', '', '✓'],
])('the cell %s, read as "%s", is %s', async (cell, read, written) => {
  const rows = (text) => [
    ['Site', 'May', 'June'],
    ['Ridge', text, '96'],
    ['Mill', '87', '71'],
    ['Ford', '35', '12'],
  ];
  const lines = rows(cell).flatMap((row, y) =>
    row.map((text, x) => struckLine(100 + 200 * x, 300 + 30 * y, text, 'line-reader')),
  );
  expect(await markdownAfter(lines, 'table', rows(read))).toContain(`| Ridge | ${written} | 96 |`);
});

test.each(['text', 'list', 'checkbox', 'heading'])('a row of boxes keeps its states against a %s', async (kind) => {
  const lines = [lineAt(100, 300, 'Is the boat insured? □ Yes ☒ No')];
  const own = composeRegions(analyseWith(lines).blocks, { page: 1, tables: 'auto' }).map(({ markdown }) => markdown);
  expect(own.join('\n')).toMatch(/(□|\[ \]) Yes\W+(☒|x\]) No/);
  expect(await markdownAfter(lines, kind, 'Is the boat insured? ☒ Yes No')).toBe(own.join('\n'));
});

test('a redaction does not part its sentence', async () => {
  const line = lineAt(100, 300, 'The payment was made to █ on the first day of the month', 'text-layer');
  const parts = [line.words.slice(0, 5), line.words.slice(6)].map((words) =>
    readingOf('text', words.map(({ text }) => text).join(' '), boxAround(words)),
  );
  expect(await blocksAfter(analyseWith([line]), parts)).toMatchObject([
    { text: 'The payment was made to █ on the first day of the month' },
  ]);
});

test('a word that may be struck is flagged', async () => {
  const line = lineAt(100, 300, 'A deposit of 200350 crowns is due');
  line.words[3].mayBeStruck = true;
  const [{ flags }] = await regionsAfter([line], 'text', 'A deposit of 200350 crowns is due');
  expect(flags).toMatchObject([{ code: 'uncertain', span: { text: '200350' } }]);
});
