import { expect, test } from 'vitest';
import { boxAround } from '../../server/core/geometry';
import { wordsOf } from '../../server/core/lines';
import { assemble } from '../../server/layout/assembler/assemble';
import { withLeftovers } from '../../server/layout/assembler/leftovers';
import { layOut } from '../../server/layout/layOut';
import { analyseWith, lineAt } from '../support/analysis';

const regionOf = (kind, lines, score = 1) => ({ kind, lines, score, box: boxAround(lines) });

test("another detector's regions become typed blocks, in its order", () => {
  const [heading, item, nested, tick] = ['Timetable', '● Ferries', '○ North pier', '☑ Booked'].map((text, at) =>
    lineAt(at === 2 ? 130 : 100, 200 + 40 * at, text),
  );
  const cells = ['Pier', 'Time', 'North', 'Seven'].map((text, at) =>
    lineAt(100 + 200 * (at % 2), 500 + 30 * (at >> 1), text),
  );
  const { primitives } = analyseWith([heading, item, nested, tick, ...cells]);
  const regions = [
    regionOf('table', cells),
    regionOf('heading', [heading], 0.3),
    regionOf('list', [item]),
    regionOf('list', [nested]),
    regionOf('checkbox', [tick]),
  ];
  expect(layOut(primitives, { detect: () => regions })).toMatchObject([
    {
      kind: 'table',
      rows: [
        [{ text: 'Pier' }, { text: 'Time' }],
        [{ text: 'North' }, { text: 'Seven' }],
      ],
    },
    { kind: 'heading', text: 'Timetable', needsModel: true },
    { kind: 'list', text: '• Ferries', depth: 0, needsModel: false },
    { kind: 'list', text: '• North pier', depth: 1 },
    { kind: 'checkbox', text: 'Booked', checked: true },
  ]);
});

test('boxes that overlap, or miss some lines, still leave each word in exactly one block', () => {
  const lines = ['The ferry leaves at seven.', 'Most passengers carry bicycles.', 'A pilot boards at the buoy.'].map(
    (text, at) => lineAt(100, 300 + 100 * at, text),
  );
  const page = analyseWith(lines);
  const regions = [boxAround(lines.slice(0, 2)), lines[0].box].map((box) => ({ kind: 'text', box, score: 1 }));
  const drafts = assemble(regions, page).map((draft) => ({ draft }));
  const blocks = withLeftovers(drafts, page).map(({ draft }) => draft);
  expect(blocks.map(({ text }) => text).sort()).toEqual([
    'A pilot boards at the buoy.',
    'Most passengers carry bicycles.',
    'The ferry leaves at seven.',
  ]);
  expect(new Set(blocks.flatMap((block) => wordsOf(block.lines)))).toEqual(new Set(wordsOf(lines)));
});
