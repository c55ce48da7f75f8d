import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, ROOT } from '../support/files';

const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8');
const sources = ['src', 'media', 'server']
  .flatMap((folder) =>
    filesIn(join(ROOT, folder))
      .filter((name) => name.endsWith('.ts'))
      .map((name) => read(folder, name)),
  )
  .join('\n');
const bundle = JSON.parse(read('l10n/bundle.l10n.zh-cn.json'));
const holes = (text) => (text?.match(/\{\d\}|command:[\w.]+/g) ?? []).sort();

test('every message has a Chinese one with the same holes, and none is left over', () => {
  const messages = [...sources.matchAll(/\bt\(\s*(['"])(.*?)\1/g)].map((match) => match[2]);
  expect(messages.length).toBeGreaterThan(100);
  expect(messages.filter((message) => !(message in bundle))).toEqual([]);
  for (const [english, chinese] of Object.entries(bundle)) {
    expect(holes(chinese)).toEqual(holes(english));
    expect(sources.includes(english), english).toBe(true);
  }
});

test("so has each of the manifest's", () => {
  const keys = [...new Set(read('package.json').match(/(?<="%)[\w.]+(?=%")/g))].sort();
  const [english, chinese] = ['package.nls.json', 'package.nls.zh-cn.json'].map((name) => JSON.parse(read(name)));
  for (const file of [english, chinese]) expect(Object.keys(file).sort()).toEqual(keys);
  for (const key of keys) expect(holes(chinese[key])).toEqual(holes(english[key]));
});
