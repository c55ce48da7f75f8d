import { expect, test } from 'vitest';
import { Report } from '../../server/cli/report';
import { Terminal } from '../../server/cli/terminal';
import { Failure } from '../../server/util/failure';
import { Tally } from '../../server/results/tally';

async function shownOn(isTTY) {
  let text = '';
  const report = new Report(new Terminal({ isTTY, write: (more) => (text += more) }), 4);
  const tally = Object.assign(new Tally(), { pages: 2, regions: 9 });
  await report.attempt('a.pdf', async () => ({ state: 'unchanged', tally }));
  await report.attempt('b\x1b[2J.pdf', async (onProgress) => {
    onProgress({ step: { stage: 'render' }, page: { number: 2, index: 1, count: 2 } });
    return { state: 'written', tally };
  });
  await report.attempt('c.pdf', () => Promise.reject(new Failure('input', 'the file is empty')));
  report.summarise();
  return text;
}

test('a terminal gets a bar and a summary', async () => {
  const text = await shownOn(true);
  expect(text).toContain('[#######-------------]  37% 1/4 files, Page 2 (2 of 2): rendering - b?[2J.pdf');
  expect(text).toMatch(
    /4 files: 1 converted, 1 unchanged, 1 failed, 1 unfinished\. 2 pages and 0 flags in [\d.]+ s\.\n$/,
  );
});

test('a pipe gets neither', async () => {
  expect(await shownOn(false)).toBe('pagefork: c.pdf: the file is empty\n');
});
