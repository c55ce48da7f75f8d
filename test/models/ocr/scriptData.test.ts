// Where Tesseract's data comes from. Every request ends at a server of the test's own.
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { parseLanguages } from '../../../server/api/languages';
import { chooseDataFolder, findData, obtainData } from '../../../server/models/ocr/scripts/data';
import { scriptReader } from '../../../server/models/ocr/scripts/reader';
import { filesIn, folderWith } from '../../support/files';
import { sending, serve } from '../../support/loopback';
import { watching } from '../../support/watch';

const OFFLINE = { offline: true };
const filesNamed = (...names) => folderWith(Object.fromEntries(names.map((name) => [`${name}.traineddata`, 'data'])));

beforeEach(() => {
  for (const name of Object.keys(process.env))
    if (/^(HF_|PAGEFORK_SCRIPT|(https?|all|no)_proxy$)/i.test(name)) vi.stubEnv(name, undefined);
  for (const name of ['PAGEFORK_HOME', 'HF_HOME', 'TESSDATA_PREFIX']) vi.stubEnv(name, folderWith());
});
afterEach(() => vi.unstubAllEnvs());

test('languages are named by codes, by Tesseract, in English or by their scripts', () => {
  const scriptsOf = (option) => parseLanguages(option)?.map(({ script }) => script);
  expect(scriptsOf('auto')).toBeUndefined();
  expect(scriptsOf('ru, ukr+Persian hangul vi')).toEqual(['Cyrillic', 'Cyrillic', 'Arabic', 'Korean', 'Vietnamese']);
  expect(scriptsOf('sr,sr-Latn,en,chi_sim,Japanese')).toEqual(['Cyrillic', ...Array(4).fill(undefined)]);
  expect(() => parseLanguages('ta')).toThrow('is in a script that is not read');
  for (const name of ['klingonese', 'constructor', '../x', 'auto,ru'])
    expect(() => parseLanguages(name)).toThrow('is not known');
});

test("the system's data is found in either layout, and one language's serves if it covers what was asked", async () => {
  const system = filesNamed('script/Greek', 'Thai', 'kor', 'rus');
  vi.stubEnv('TESSDATA_PREFIX', system);
  const found = (script, option = 'auto') => findData(script, { folder: undefined, languages: parseLanguages(option) });
  expect(await found('Greek')).toEqual([join(system, 'script', 'Greek.traineddata')]);
  expect(await found('Thai')).toEqual([join(system, 'Thai.traineddata')]);
  expect(await found('Korean')).toEqual([join(system, 'kor.traineddata')]);
  expect(await found('Cyrillic', 'ru')).toEqual([join(system, 'rus.traineddata')]);
  for (const option of ['auto', 'ru,uk', 'Cyrillic']) expect(await found('Cyrillic', option)).toEqual([]);
  // It is also the last resort.
  expect(await obtainData('Cyrillic', { hub: OFFLINE }, watching())).toEqual([join(system, 'rus.traineddata')]);
});

test("the user's folder is the only place that is tried, and a wrong one is refused", async () => {
  vi.stubEnv('TESSDATA_PREFIX', filesNamed('Greek'));
  const scriptData = filesNamed('Thai');
  const reader = scriptReader(undefined, { scriptData, hub: OFFLINE }, watching());
  expect((await reader.open('Greek')).lack).toMatch(/^Text in Greek was not read: .* has no Greek.traineddata. Put /);
  expect(() => chooseDataFolder(join(scriptData, 'nothing'))).toThrow('is not a folder');
});

test('offline, the message names the script and each remedy', async () => {
  const { lack } = await scriptReader(undefined, { hub: OFFLINE }, watching()).open('Korean');
  expect(lack).toMatch(
    /Korean.*offline.*models pull Korean.*tesseract-ocr-script-hang.*Hangul.traineddata in --script-data/,
  );
});

test('other bytes are discarded, and a failed download is not tried again for the next page', async () => {
  // As a proxy it passes nothing on. As the mirror it answers with zeros.
  const proxy = await serve(sending(Buffer.alloc(1_667_794)));
  proxy.server.on('connect', (_, client) => client.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  const hub = { endpoint: proxy.url, proxy: proxy.url };
  for (const page of [1, 2]) {
    const { lack } = await scriptReader(undefined, { hub }, watching()).open('Vietnamese');
    expect(lack, `page ${page}`).toMatch(/does not have the expected hash.*raw.githubusercontent.com/);
  }
  expect(proxy.requests).toHaveLength(1);
  expect(filesIn(process.env.PAGEFORK_HOME).filter((name) => name.includes('traineddata'))).toEqual([]);
});
