import { expect, test } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { isModelLikely } from '../../server/pipeline/likelyModel';

test.each([
  ['a.pdf', { effort: 'thorough' }, true],
  ['a.PNG', { lineReader: 'none' }, true],
  ['a.pdf', { lineReader: 'none', ocr: 'always' }, true],
  ['a.pdf', { lineReader: 'none' }, false],
  ['a.png', {}, false],
  ['a.png', { lineReader: 'none', effort: 'fast' }, false],
])('for %s with %j, loading the model early is %s', (path, options, isLikely) => {
  expect(isModelLikely(path, { ...DEFAULT_OPTIONS, ...options })).toBe(isLikely);
});
