import { expect, test } from 'vitest';
import { withOForZero } from '../../server/extract/ocr/zeroForO';

test('a lone zero in an English word is an O', () => {
  expect(['0ld', '(0ther),', 'w0rd'].map(withOForZero)).toEqual(['Old', '(Other),', 'word']);
});

test.each(['0pt', '0ms', '0ff', '0f', 'KX0Q', 'g00d', '10ld', '0'])('%s stays as it was read', (text) => {
  expect(withOForZero(text)).toBe(text);
});
