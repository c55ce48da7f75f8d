// The script classifier and Tesseract on their real weights. The pages are pictures, so that no font of this machine matters.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { onePage, stream } from '../../../bench/pages/rawPdf';
import { characterErrors } from '../../../bench/scripts/report';
import { DEFAULT_OPTIONS } from '../../../server/api/options';
import { UNMONITORED } from '../../../server/api/progress';
import { REVISION } from '../../../server/models/ocr/scripts/catalogue';
import { Pipeline } from '../../../server/pipeline/pipeline';
import { pagefork } from '../../support/cli';
import { folderWith, ROOT } from '../../support/files';
import { proxyTo, sending, serve } from '../../support/loopback';

const PUBLISHER = 'raw.githubusercontent.com';
const DATA = process.env.PAGEFORK_SCRIPT_DATA;
const fixture = (name) => resolve(ROOT, 'test/fixtures/scripts', name);

const pipeline = new Pipeline(join(ROOT, 'dist'));
afterAll(() => pipeline.close());

async function parse(name, options = {}) {
  const all = { ...DEFAULT_OPTIONS, effort: 'fast', ...options };
  const job = { path: fixture(name), options: all, signal: UNMONITORED.signal, onProgress() {} };
  for await (const { page, notice } of pipeline.parse(job))
    return {
      notice,
      text: page.regions.map(({ markdown }) => markdown).join('\n'),
      flags: page.regions.flatMap(({ flags }) => flags),
    };
}

const MIXED = [
  'The library is closed on Monday.',
  'Библиотека закрыта в понедельник.',
  'Η βιβλιοθήκη είναι κλειστή τη Δευτέρα.',
  '도서관은 월요일에 문을 닫습니다.',
  'المكتبة مغلقة يوم الاثنين 12 مارس.',
  'הספרייה סגורה ביום שני (בשעה 18:45).',
  'पुस्तकालय सोमवार को बंद रहता है।',
  'ห้องสมุดปิดทุกวันจันทร์',
  'Thư viện đóng cửa vào thứ Hai hằng tuần.',
  '图书馆星期一闭馆。',
].join('\n');

test('a page of ten scripts is read line by line', async () => {
  const { text } = await parse('mixed.png');
  // The shortest line has nine characters.
  expect(characterErrors(text.replace(/^#+ /gm, ''), MIXED), text).toBeLessThan(8);
});

test('an Arabic page has its cells and a Latin name in logical order', async () => {
  const { text } = await parse('table.png');
  expect(text).toMatch(/جدول الموظفين[^]*الاسم.*المدينة[^]*31.*عمان[^]*نظام Visual Studio.* دون/);
});

test('a picture on a digital page is read in its own script', async () => {
  const entries =
    '/Subtype /Image /Width 1167 /Height 612 /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /DCTDecode';
  const prose =
    '(This notice hung on the door of the reading room for the whole of that month, and we copied it.) Tj T* ';
  const content = `BT /F 11 Tf 14 TL 50 780 Td ${prose.repeat(6)} ET q 480 0 0 252 50 400 cm /P Do Q`;
  const pdf = onePage({ size: '595 842', content, more: [stream(readFileSync(fixture('notice.jpg')), entries)] });
  const { text } = await parse(join(folderWith({ pdf }), 'pdf'), { effort: 'balanced' });
  expect(text).toMatch(/reading room[^]*закрыт на ремонт/);
});

test('without its data, a script is named in a flag and a notice, and nothing is made of it', async () => {
  const { text, flags, notice } = await parse('notice.jpg', { scriptData: folderWith() });
  expect(notice).toMatch(/^Text in Cyrillic was not read: .*Cyrillic.traineddata/);
  expect(flags).toContainEqual(expect.objectContaining({ code: 'unsupported-script', message: notice }));
  expect(text.replace(/<!--[^]*?-->/g, '')).not.toMatch(/\p{L}{2}/u);
});

test('a damaged file is reported, and does not keep a sound one from being used', async () => {
  const scriptData = folderWith({ 'Cyrillic.traineddata': 'not the data' });
  expect((await parse('notice.jpg', { scriptData })).notice).toContain('could not be loaded');
  expect((await parse('notice.jpg')).text).toContain('КАССА РАБОТАЕТ');
});

/** A proxy that takes every connection to a server of this test's, which has a certificate in the publisher's name. */
async function publisherOf(bytes) {
  const folder = folderWith();
  const [key, certificate] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=DNS:${PUBLISHER}`;
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', certificate], { stdio: 'ignore' });
  const server = await serve(sending(bytes), { key: readFileSync(key), cert: readFileSync(certificate) });
  const { url } = await proxyTo(server);
  const env = { https_proxy: url, HTTPS_PROXY: url, no_proxy: '', NO_PROXY: '', NODE_EXTRA_CA_CERTS: certificate };
  return { requests: server.requests, env };
}

test.runIf(DATA)('a scan downloads its one script from the publisher, and needs no page model', async () => {
  const publisher = await publisherOf(readFileSync(join(DATA, 'Cyrillic.traineddata')));
  const folders = { PAGEFORK_HOME: folderWith(), HF_HOME: folderWith(), TESSDATA_PREFIX: folderWith() };
  const env = {
    ...publisher.env,
    ...folders,
    PAGEFORK_SCRIPT_DATA: '',
    HF_ENDPOINT: '',
    HF_HUB_OFFLINE: '',
    HF_TOKEN: 'secret',
  };
  const { status, stdout, stderr } = await pagefork(['parse', fixture('notice.jpg')], { env });
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/ОБЪЯВЛЕНИЕ[^]*закрыт на ремонт с 12 по 19 марта[^]*КАССА РАБОТАЕТ/);
  const url = `/tesseract-ocr/tessdata_fast/${REVISION}/script/Cyrillic.traineddata`;
  expect(publisher.requests).toMatchObject([{ host: PUBLISHER, url }]);
  expect(publisher.requests[0].authorization).toBeUndefined();

  const models = (...args) => pagefork(['models', ...args], { env });
  expect((await models('pull', 'Cyrillic', '--offline')).stderr).toContain(folders.PAGEFORK_HOME);
  expect((await models('remove', 'Cyrillic')).stderr).toContain('Removed');
  expect((await models('list')).stdout).toContain('tessdata_fast/Cyrillic\t29 MB\tApache-2.0\tnot downloaded');
});
