import { describe, expect, test } from 'vitest';
import { draftedText, layoutHintsOf } from '../../server/core/layoutHints';
import { buildBlock } from '../../server/layout/assembler/blocks';
import { expectedText } from '../../server/models/hpd/drafts';
import { analyseWith, lineAt } from '../support/analysis';
import { blocksAfter, readingOf } from '../support/readings';

/** A scan whose lines are each a paragraph. */
function scanOf(...lines) {
  const analysis = analyseWith([]);
  analysis.primitives.lines = lines;
  analysis.blocks = lines.map((line) =>
    buildBlock({ kind: 'text', lines: [line], box: line.box, score: 1 }, analysis.primitives),
  );
  return analysis;
}

/** A line over which the OCR layer has `layer`, word for word. */
function layered(seen, layer, source) {
  const line = lineAt(100, 100, seen, source);
  for (const [at, text] of layer.split(' ').entries())
    if (text !== line.words[at].text) line.words[at].layerText = text;
  return line;
}

async function afterReading(line, read, unsure = []) {
  const fork = ({ kind, box }) => ({ ...readingOf(kind, read, box), unsure });
  return (await blocksAfter(scanOf(line), [fork({ kind: 'text', box: line.box })], fork, 'balanced'))[0];
}

describe("a scan's OCR layer", () => {
  const PRINTED = 'The ferry left Tunbridge in 1860 for good';

  test("is the model's draft of doubtful words and of unread ink, and not of sure words", () => {
    const seen = layered('The ferry left Tonbridge@0.4 in 1860 for good', 'Tlie ferry left Tunbridge in 1860 for good');
    for (const line of [seen, layered(PRINTED, PRINTED, 'ink')]) {
      const hints = layoutHintsOf(scanOf(line));
      expect(hints.lines[0].map(draftedText).join(' ')).toBe(PRINTED);
      expect(expectedText({ kind: 'text', box: line.box }, { hints, size: { width: 1000, height: 1000 } })).toBe(
        PRINTED,
      );
    }
  });

  test('settles an unsure number with the model, and does not alone', async () => {
    const line = layered('The ferry left Tunbridge in 1850@0.75 for good', PRINTED);
    const unsure = [{ text: '1860', confidence: 0.6 }];
    expect(await afterReading(line, PRINTED, unsure)).toMatchObject({ text: PRINTED, flags: [] });
    expect(await afterReading(line, '')).toMatchObject({
      text: PRINTED.replace('1860', '1850'),
      flags: [{ code: 'disagreement', other: { text: '1860' } }],
    });
  });

  test('checks what only the model has read, and is never written itself', async () => {
    const unsure = [{ text: 'Tunbridge', confidence: 0.001 }];
    const unreadWith = (layer) => layered(PRINTED, layer, 'ink');
    expect((await afterReading(lineAt(100, 100, PRINTED, 'ink'), PRINTED, unsure)).flags).toHaveLength(1);
    expect(await afterReading(unreadWith(PRINTED), PRINTED, unsure)).toMatchObject({ text: PRINTED, flags: [] });
    expect(await afterReading(unreadWith(PRINTED.replace('1860', '1850')), PRINTED)).toMatchObject({
      text: PRINTED,
      flags: [{ code: 'disagreement', span: { text: '1860' }, other: { text: '1850', reader: 'text-layer' } }],
    });
    expect(await afterReading(unreadWith(PRINTED), '')).toMatchObject({ text: '', flags: [{ code: 'omitted' }] });
  });
});

test.each([
  ['a handwritten page', 'Dusinly@0.2 the@0.4 yedhe@0.6 Wass@0.1 Siitilp@0.3 wthen@0.6 Loost@0.5', false],
  ['a printed page', 'During the years when General Sickles lost his leg', true],
])('the model reads a short doubtful line only in print: %s', async (_, body, isRead) => {
  let requests = 0;
  const fork = ({ kind, box }) => (requests++, readingOf(kind, '', box));
  await blocksAfter(scanOf(lineAt(100, 100, 'Dear Ceol@0.3'), lineAt(100, 300, body)), [], fork, 'balanced');
  expect(requests > 0).toBe(isRead);
});

test.each([
  [3, 2],
  [16, 1],
])('on a page of %d regions with two doubtful words, each has %d flags', async (count, flags) => {
  const text = 'The ferry leaves the harbour of Xqzt@0.3 each morning for the island of Vvqk@0.3';
  const lines = Array.from({ length: count }, (_, at) => lineAt(100, 100 + 50 * at, text));
  const blocks = await blocksAfter(scanOf(...lines), [], undefined, 'fast');
  expect(blocks.map((block) => block.flags.length)).toEqual(lines.map(() => flags));
});
