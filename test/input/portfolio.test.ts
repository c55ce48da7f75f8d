import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, deflateRawSync } from 'node:zlib';
import MarkdownIt from 'markdown-it';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openSource } from '../../server/input/openSource';
import { encryptedPdf, pdfSaying, pdfText, pdfWith, saying } from '../support/attachments';
import { pagefork } from '../support/cli';
import { folderWith } from '../support/files';
import { bmpOf } from './support';

const portfolioOf = (files, collection = '') => pdfWith({ files, collection });
const fileSaying = (name, rest = {}) => ({ name, content: pdfSaying(name), ...rest });

async function open(bytes, password) {
  const source = await openSource(join(folderWith({ file: bytes }), 'file'), password);
  onTestFinished(() => source.close());
  return source;
}

/** For each page after the cover: its file and its text, or why it fails. */
async function pagesOf(source) {
  const pages = [];
  for (let page = 2; page <= source.pageCount; page++) {
    const describe = ({ innerFile, drawing }) =>
      `${innerFile.name}: ${drawing?.glyphs.map(({ text }) => text).join('') ?? 'image'}`;
    pages.push(
      await source.render({ page, longestSide: 100, withText: true }).then(describe, ({ message }) => message),
    );
  }
  return pages;
}
const namesOf = async (bytes) => (await pagesOf(await open(bytes))).map((page) => page.split(':')[0]);

describe('the files come', () => {
  test('as they are listed, PDFs and images, whatever their names', async () => {
    const blank = sharp({ create: { width: 40, height: 30, channels: 3, background: 'white' } });
    const source = await open(
      portfolioOf([
        { name: 'b.pdf', content: pdfSaying('one', 'two') },
        { name: 'scan', content: await blank.clone().png().toBuffer() },
        { name: 'sums.xlsx', content: 'PK' },
        { name: 'fax.tif', content: await blank.clone().tiff().toBuffer() },
        { name: 'C:\\\\Users\\\\ann\\\\old.bmp', content: bmpOf(40, 30) },
      ]),
    );
    expect(await pagesOf(source)).toEqual([
      'b.pdf: one',
      'b.pdf: two',
      'scan: image',
      'fax.tif: image',
      'old.bmp: image',
    ]);
    expect(await source.sizeOf(4)).toEqual({ width: 40, height: 30 });
  });

  test("in the collection's order", async () => {
    const files = [
      fileSaying('a10', { spec: '/CI << /Rank 2 >>', entries: '/Params << /ModDate (D:20200101) >>' }),
      fileSaying('a9', {
        spec: '/CI << /Rank << /D 10 /P (No.) >> >>',
        entries: '/Params << /ModDate (D:20220101) >>',
      }),
      fileSaying('b', { spec: '/CI << /Rank 1 >>' }),
    ];
    const schema = '/Schema << /Rank << /Subtype /N >> /Name << /Subtype /F >> /When << /Subtype /ModDate >> >>';
    const sorted = (sort) => namesOf(portfolioOf(files, `${schema} /Sort << ${sort} >>`));
    expect(await sorted('/S /Rank')).toEqual(['b', 'a10', 'a9']);
    expect(await sorted('/S /Name')).toEqual(['a9', 'a10', 'b']);
    expect(await sorted('/S [/When /Name] /A [false true]')).toEqual(['a9', 'a10', 'b']);
  });

  test('folder by folder', async () => {
    const folders = `/Folders << /ID 0 /Name () /Child << /ID 2 /Name ${pdfText('Früh')} /Next << /ID 1 /Name (Late) >> >> >>`;
    const files = [fileSaying('a', { key: '<1>a' }), fileSaying('b', { key: '<2>b' }), fileSaying('c')];
    expect(await namesOf(portfolioOf(files, folders))).toEqual(['c', 'Früh/b', 'Late/a']);
  });
});

test('a file that is damaged, locked, huge or nested too deeply is one page that fails, and the others are read', async () => {
  const nested = (depth) =>
    depth === 0 ? pdfSaying('deep') : portfolioOf([{ name: 'in.pdf', content: nested(depth - 1) }]);
  const mebibyte = deflateRawSync(Buffer.alloc(2 ** 20), { finishFlush: constants.Z_FULL_FLUSH });
  const huge = Buffer.concat([Buffer.of(0x78, 0x9c), ...Array(300).fill(mebibyte)]);
  const files = [
    { name: 'cut.pdf', content: '%PDF-1.4\n1 0 obj' },
    { name: 'empty.pdf', content: '' },
    { name: 'locked.pdf', content: encryptedPdf('secret', 'key') },
    { name: 'huge.pdf', content: huge, entries: '/Filter /FlateDecode' },
    { name: 'box.pdf', content: nested(3) },
    fileSaying('last.pdf'),
  ];
  expect(await pagesOf(await open(portfolioOf(files)))).toEqual([
    expect.stringContaining('the attached file "cut.pdf" is not read: the PDF is damaged'),
    'the attached file "empty.pdf" is not read: the file is empty',
    'the attached file "locked.pdf" is not read: the PDF needs a password',
    expect.stringContaining('"huge.pdf" is not read: it has over 256 MiB'),
    'box.pdf: The cover is here.',
    'box.pdf/in.pdf: The cover is here.',
    expect.stringContaining('"in.pdf" is not read: it is a portfolio inside 3 others'),
    'last.pdf: last.pdf',
  ]);
});

test('a portfolio is encrypted where a file that is read is, and one password serves for all', async () => {
  const [locked, unlocked] = ['key', ''].map((password) => ({
    name: `${password}.pdf`,
    content: encryptedPdf('text', password),
  }));
  expect((await open(portfolioOf([fileSaying('a')]))).isEncrypted).toBe(false);
  expect((await open(portfolioOf([unlocked]))).isEncrypted).toBe(true);
  const source = await open(portfolioOf([locked, unlocked]), 'key');
  expect([source.isEncrypted, await pagesOf(source)]).toEqual([true, ['key.pdf: text', '.pdf: text']]);
});

test('a portfolio that is read by range gives its files', async () => {
  const files = [{ name: 'film.mov', content: Buffer.alloc(17 * 2 ** 20) }, fileSaying('a.pdf')];
  expect(await pagesOf(await open(portfolioOf(files)))).toEqual(['a.pdf: a.pdf']);
});

describe('in the outputs', () => {
  const FAST = ['--effort', 'fast', '--line-reader', 'none', '--out', '.'];
  async function parse(cwd, ...more) {
    const { status, stderr } = await pagefork(['parse', 'a.pdf', ...FAST, ...more], { cwd });
    return { status, stderr, markdown: readFileSync(join(cwd, 'a.md'), 'utf8') };
  }

  test('each file stands under its name with its figures, and a password given later adds the locked one', async () => {
    const drawn = `${saying('It has a figure.')} 0 0 1 rg 200 10 m 280 90 l 360 10 l f`;
    const cwd = folderWith({
      'a.pdf': portfolioOf([
        { name: 'locked.pdf', content: encryptedPdf('It was locked.', 'key') },
        { name: 'sums.xlsx', content: 'PK' },
        { name: 'plan.pdf', content: pdfWith({ contents: [drawn] }) },
      ]),
    });
    const first = await parse(cwd);
    const plan = '# plan.pdf\n\nIt has a figure.\n\n![Figure](a.assets/';
    expect(first.status).toBe(1);
    expect(first.stderr).toContain('page 2: the attached file "locked.pdf" is not read: the PDF needs a password');
    expect(first.markdown).toContain(
      'Attached, and not read: `locked.pdf` (the PDF needs a password), `sums.xlsx` (it is not a PDF or an image).',
    );
    expect(first.markdown).toContain(plan);
    expect(readdirSync(join(cwd, 'a.assets'))).toEqual([expect.stringMatching(/^p3r\d\.png$/)]);

    const second = await parse(cwd, '--password', 'key');
    expect(second.status).toBe(0);
    expect(second.markdown).toContain(
      `read: \`sums.xlsx\` (it is not a PDF or an image).\n\n# locked.pdf\n\nIt was locked.\n\n${plan}`,
    );
  });

  test('what several files print alike is no running header', async () => {
    const letter = (number) => {
      const head = `BT /F 6 Tf 40 90 Td (Invoice no. ${number} of the mill) Tj ET`;
      return {
        name: `${number}.pdf`,
        content: pdfWith({ contents: [`${head} ${saying(`${'Pay this. '.repeat(number)}`)}`] }),
      };
    };
    const { markdown } = await parse(folderWith({ 'a.pdf': portfolioOf([1, 2, 3].map(letter)) }), '--pages', '3-4');
    expect(markdown.match(/Invoice no. \d/g)).toEqual(['Invoice no. 2', 'Invoice no. 3']);
  });

  test("a file's name is text in its title", async () => {
    const file = { name: '<img src=x> [a](b) *c* #', content: pdfSaying('It is here.') };
    const { markdown } = await parse(folderWith({ 'a.pdf': portfolioOf([file]) }));
    expect(new MarkdownIt({ html: true }).render(markdown)).toContain('<h1>&lt;img src=x&gt; [a](b) *c* #</h1>');
  });

  test("an ordinary PDF's attachments are named, as text, and not read", async () => {
    const names = [
      '<img src=x onerror=a()>',
      '`[a](javascript:b)`` $x$',
      'www.example.org',
      'a\n# b\u202e\u001b[2J\ufdd0',
    ];
    const files = [
      fileSaying('pinned.pdf', { page: 1 }),
      ...names.map((name) => ({ name, content: pdfSaying('Hidden') })),
    ];
    const contents = [saying('One is here.'), saying('Two is here.')];
    const { status, markdown } = await parse(folderWith({ 'a.pdf': pdfWith({ contents, files }) }));
    const shown = [
      '<code>&lt;img src=x onerror=a()&gt;</code>',
      names[1],
      '<code>www.example.org</code>',
      '<code>a # b [2J</code>',
    ];
    expect(status).toBe(0);
    expect(new MarkdownIt({ html: true, linkify: true }).render(markdown).trim().split('\n')).toEqual([
      '<p>One is here.</p>',
      '<p>Attached, and not read: <code>pinned.pdf</code>.</p>',
      '<p>Two is here.</p>',
      `<p>Attached, and not read: ${shown.join(', ')}.</p>`,
    ]);
  });
});
