import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cancelled } from '../../server/util/failure';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { refuseEdited } from '../../server/results/conflicts';
import { filesIn } from '../support/files';
import { doubting, pageOf } from '../support/pages';
import { setUp } from '../support/session';

const cancel = () => {
  throw cancelled();
};

test('a cancel keeps the finished pages, and resuming reads only the rest', async () => {
  const { parse, text, paths } = setUp();
  expect(await parse([['One'], ['Two'], cancel, ['Three']])).toMatchObject({ cancelled: true, pages: 2 });
  expect(text()).toBe('One\n\nTwo\n\n<!-- Not read yet: page 3. -->\n');
  await parse([['Again'], ['Again'], ['Three']], { resume: true });
  expect(text()).toBe('One\n\nTwo\n\nThree\n');
  await expect(refuseEdited(paths, 'a.pdf')).resolves.toBeUndefined();
});

test('what is typed during a parse is kept, with CRLF, and the command line then refuses to replace it', async () => {
  const { parse, text, paths } = setUp();
  await parse([
    ['One'],
    () => writeFileSync(paths.markdown, `My title\r\n\r\n${text().replaceAll('\n', '\r\n')}`),
    ['Two'],
  ]);
  expect(text()).toBe('My title\r\n\r\nOne\r\n\r\nTwo\r\n');
  await expect(refuseEdited(paths, 'a.pdf')).rejects.toMatchObject({ code: 'edited' });
});

test('an editor that opened the file just before a write does not bring the old text back', async () => {
  const { parse, text, editor } = setUp();
  await parse([['One'], cancel, ['Two'], ['Three']]);
  const stale = text();
  await parse([['One'], ['Two'], () => (editor.text = stale), ['Three']], { resume: true });
  expect(text()).toBe('One\n\nTwo\n\nThree\n');
});

test("someone's own file is replaced only on request, and a deleted one is written anew", async () => {
  const { parse, text, paths } = setUp({ 'a.md': 'Mine' });
  await expect(parse([['One']])).rejects.toMatchObject({ code: 'edited' });
  await parse([['One']], { overwrite: true });
  rmSync(paths.markdown);
  await parse([['Uno']]);
  expect(text()).toBe('Uno\n');
});

test('a page that fails keeps its earlier reading, and a file of failures writes nothing', async () => {
  const { parse, text, folder } = setUp();
  await expect(parse([['']])).rejects.toThrow('page 1: it crashed');
  expect(filesIn(folder)).toEqual([]);
  await parse([['One'], ['Two']]);
  expect((await parse([['Uno'], ['']])).failures).toEqual(['page 2: it crashed; the earlier result is kept']);
  expect(text()).toBe('Uno\n\nTwo\n');
});

test('a kept figure keeps its file when a new one has its name', async () => {
  const { parse, text, paths } = setUp();
  const figure = (png, box) => ({ kind: 'figure', markdown: '![Figure](a.assets/p1r1.png)', png, box });
  await parse([[figure('old', [0, 0.5, 1, 1])]]);
  writeFileSync(paths.markdown, text().replace('Figure', 'A heron'));
  await parse([[figure('new', [0, 0, 1, 0.4])]]);
  expect(text()).toBe('![Figure](a.assets/p1r2.png)\n\n![A heron](a.assets/p1r1.png)\n');
  expect(['p1r1.png', 'p1r2.png'].map((name) => readFileSync(join(paths.assets, name), 'utf8'))).toEqual([
    'old',
    'new',
  ]);
});

test("the editor's Undo and Redo take the flags along, and a check has an undo of its own", async () => {
  const { parse, text, editor, file, fix, flags, paths } = setUp();
  await parse([[doubting('Pay 1,250', '1,250', '1,260')]]);
  editor.text = text();
  await fix({ action: 'takeOther', regionId: 'p1r1' });
  for (const [typed, count] of [
    ['Pay 1,250\n', 1],
    ['Pay 1,260\n', 0],
    ['Pay 1,250\n', 1],
  ]) {
    editor.text = typed;
    await file.sync();
    expect(flags()).toBe(count);
  }
  await fix({ action: 'check', regionId: 'p1r1' });
  expect([flags(), file.undo]).toEqual([0, 'silent']);
  await expect(refuseEdited(paths, 'a.pdf')).rejects.toMatchObject({ code: 'edited' });
  await fix({ action: 'undo' });
  expect(flags()).toBe(1);
});

test('a region that is typed in while it is read again is left alone', async () => {
  const { parse, editor, fix } = setUp();
  await parse([['One']]);
  const readBox = async () => ((editor.text = 'One, typed\n'), { regions: pageOf(1, ['Uno']).regions, figures: [] });
  await expect(fix({ action: 'read', regionId: 'p1r1' }, { readBox })).rejects.toThrow('changed while');
  expect(editor.text).toBe('One, typed\n');
});

test('two writers of one result lose and repeat nothing', async () => {
  const first = setUp();
  const pages = Array.from({ length: 6 }, (_, at) => [`Page ${at + 1}`]);
  const writers = [first, ...pages.slice(1).map(() => setUp({}, first.folder))];
  await Promise.all(writers.map(({ parse }, at) => parse(pages, { plan: () => [at + 1] })));
  expect(first.text()).toBe(`${pages.join('\n\n')}\n`);
  expect(filesIn(first.folder)).toEqual(['a.md', 'a.pagefork.json']);
});

test("an editor that has yet to reload another writer's pages does not delete them", async () => {
  const { parse, text, editor, folder, file } = setUp();
  const pages = [['One'], ['Two'], ['Three']];
  await parse(pages, { plan: () => [1] });
  editor.text = text();
  await file.sync();
  await setUp({}, folder).parse(pages, { plan: () => [2] });
  await parse(pages, { plan: () => [3] });
  expect(text()).toBe('One\n\nTwo\n\nThree\n');
});

test('a Markdown file that was put back to an earlier state gets its unread pages again', async () => {
  const { parse, text, paths } = setUp();
  await parse([['One'], cancel, ['Two']]);
  const earlier = text();
  await parse([['One'], ['Two']], { resume: true });
  writeFileSync(paths.markdown, earlier);
  await parse([['One'], ['Two']], { resume: true });
  expect(text()).toBe('One\n\nTwo\n');
});

test('a Markdown file in another encoding is left as it is', async () => {
  const { parse, paths, editor, text } = setUp();
  await parse([['One']]);
  writeFileSync(paths.markdown, 'Café', 'latin1');
  for (editor.text of [undefined, text()])
    await expect(parse([['One'], ['Two']])).rejects.toThrow('not saved as UTF-8');
  expect(readFileSync(paths.markdown, 'latin1')).toBe('Café');
});

test('a retouched figure is kept', async () => {
  const { parse, paths } = setUp();
  const page = [{ kind: 'figure', markdown: '![Figure](a.assets/p1r1.png)', png: 'cut' }];
  await parse([page]);
  writeFileSync(join(paths.assets, 'p1r1.png'), 'retouched');
  expect((await parse([page])).kept).toMatchObject([{ regionId: 'p1r1' }]);
  expect(readFileSync(join(paths.assets, 'p1r1.png'), 'utf8')).toBe('retouched');
});

test('so is one that is retouched during the parse', async () => {
  const { parse, paths } = setUp();
  const [page, png] = [
    [{ kind: 'figure', markdown: '![Figure](a.assets/p1r1.png)', png: 'cut' }],
    join(paths.assets, 'p1r1.png'),
  ];
  await parse([page]);
  await parse([() => writeFileSync(png, 'retouched'), page]);
  expect(readFileSync(png, 'utf8')).toBe('retouched');
});

test("another writer's pages are not taken for deletions while typing is unsaved", async () => {
  const { parse, text, editor, folder, file } = setUp();
  const pages = [['One'], ['Two']];
  await parse(pages, { plan: () => [1] });
  editor.text = `${text()}\nMine\n`;
  await file.sync();
  await setUp({}, folder).parse(pages, { plan: () => [2] });
  await expect(parse(pages)).rejects.toThrow('save or revert');
  editor.text = text();
  expect((await parse(pages)).kept).toEqual([]);
});

test('a note on unread pages repeats no page, whether it is typed around or printed', async () => {
  const { parse, text, paths } = setUp();
  await parse([['One thing here.'], cancel, ['Two']]);
  writeFileSync(paths.markdown, `${text().replace('here.', 'there')}\nCheck.\n`);
  const printed = [['Two', '```\n<!-- Not read yet: page 2. -->\n```']];
  for (let round = 0; round < 2; round++) await parse([['One thing here.'], ...printed], { resume: true });
  expect(
    text()
      .match(/Two|Check|there/g)
      .sort(),
  ).toEqual(['Check', 'Two', 'there']);
  expect(text().match(/Not read yet/g)).toHaveLength(1);
});

test('text that was deleted and is put back has its region again', async () => {
  const { parse, text, paths } = setUp();
  const pages = [['One'], ['Two', 'Deux']];
  await parse(pages);
  for (const typed of ['One\n', text()]) {
    writeFileSync(paths.markdown, typed);
    await parse(pages);
  }
  await parse(pages, { options: { ...DEFAULT_OPTIONS, pages: [[2, 2]] } });
  expect(text()).toBe('One\n\nTwo\n\nDeux\n');
});

test('a batch skips a file that is unchanged, and reads it again with other settings', async () => {
  const { parse, text } = setUp();
  const convert = (markdown, settingsHash) => parse([[markdown]], { resume: true, rank: 'batch', settingsHash });
  await convert('One', 'fast');
  expect([(await convert('Again', 'fast')).unchanged, text()]).toEqual([true, 'One\n']);
  expect([(await convert('Better', 'thorough')).unchanged, text()]).toEqual([false, 'Better\n']);
});

test('tables are CSV files on request, which follow the Markdown unless they were edited', async () => {
  const { parse, folder, paths, text } = setUp();
  const table = (cell) => ({ kind: 'table', markdown: `| Site |\n| --- |\n| ${cell} |` });
  const [pages, csv] = [[[table('Mill'), 'Between.', table('Ridge')]], { options: { ...DEFAULT_OPTIONS, csv: true } }];
  const files = () => filesIn(paths.assets).map((name) => readFileSync(join(paths.assets, name), 'utf8'));
  await parse(pages, csv);
  expect(files()).toEqual(['\uFEFFSite\r\nMill\r\n', '\uFEFFSite\r\nRidge\r\n']);
  await expect(refuseEdited(paths, 'a.pdf')).resolves.toBeUndefined();

  writeFileSync(paths.markdown, text().replace('Mill', 'Mull'));
  writeFileSync(join(paths.assets, 'p1r3.csv'), 'mine');
  await parse(pages, csv);
  expect(files()).toEqual(['\uFEFFSite\r\nMull\r\n', 'mine']);
  await parse(pages);
  expect(filesIn(folder)).toEqual(['a.assets/p1r3.csv', 'a.md', 'a.pagefork.json']);
});

test('a CSV file that is edited during a parse stays, though that parse has no use for it', async () => {
  const { parse, paths } = setUp();
  const page = [{ kind: 'table', markdown: '| Site |\n| --- |\n| Mill |' }];
  const csv = join(paths.assets, 'p1r1.csv');
  await parse([page], { options: { ...DEFAULT_OPTIONS, csv: true } });
  await parse([() => writeFileSync(csv, 'mine'), page]);
  expect(readFileSync(csv, 'utf8')).toBe('mine');
});
