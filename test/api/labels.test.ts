import { expect, test } from 'vitest';
import chinese from '../../l10n/bundle.l10n.zh-cn.json';
import { describeFlag, english } from '../../server/api/labels';

const FLAG = { code: 'uncertain', message: 'The model was unsure of "7".', span: { text: '7' } };

test('a flag keeps its own message in English, and is described by its code in another language', () => {
  expect(describeFlag(FLAG, english)).toBe(FLAG.message);
  const described = describeFlag(FLAG, (message, ...args) => english(chinese[message], ...args));
  expect(described).toMatch(new RegExp(`^${chinese.uncertain}.*7`));
});
