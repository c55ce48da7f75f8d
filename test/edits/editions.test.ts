import { describe, expect, test } from 'vitest';
import { mergePages } from '../../server/markdown/edits/merge';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { editedResult, mergeInGroups, paged, textOf } from '../support/editions';
import { laidOutPage, doubting, pageOf, set, tables } from '../support/pages';

const ALPHA = 'The orchard delivered twelve crates of pears. The carrier left them under the awning.';
const BRAVO = 'Payment is due within thirty days. A late payment carries a charge.';
const CHARLIE = 'Damaged goods must be reported to the depot manager in writing.';
const NEW = 'This sentence was added in the second edition.';

const edition = (hash, ...pages) => pages.map((regions, at) => pageOf(at + 1, regions, hash));
const cued = (sourceHash, ...pages) => pages.map((regions, at) => ({ ...laidOutPage(at + 1, regions), sourceHash }));
const edited = (pages, from, to, options) => editedResult(pages, (text) => text.replace(from, to), options);
const messagesIn = ({ pages }) =>
  pages.flatMap(({ regions }) => regions.flatMap(({ flags }) => flags.map(({ message }) => message)));
/** One region between two others, in its three versions. */
const mergeOne = (base, mine, theirs) => {
  const around = (markdown) => ['## Start', { markdown, kind: /^[|<]/.test(base) ? 'table' : 'text' }, '## End'];
  const result = mergeInGroups(
    edited(edition('first', around(base)), base, () => mine),
    edition('second', around(theirs)),
  );
  return { ...result, text: result.text.slice('## Start\n\n'.length, -'\n\n## End\n'.length) };
};
const rows = (...cells) => tables.pipes('Item | Price', ...cells);
const html = (...cells) => tables.html('Item | Price', ...cells);

describe('within a region', () => {
  test.each([
    [
      'two sentences',
      BRAVO,
      BRAVO.replace('thirty', '30'),
      BRAVO.replace('a charge', 'no charge'),
      'Payment is due within 30 days. A late payment carries no charge.',
    ],
    [
      'a sentence before the edited word',
      BRAVO,
      BRAVO.replace('Payment', 'Money'),
      `${NEW} ${BRAVO}`,
      `${NEW} ${BRAVO.replace('Payment', 'Money')}`,
    ],
    ['a sentence added by each', BRAVO, `${BRAVO} Ask Ann first.`, `${BRAVO} ${NEW}`, `${BRAVO} Ask Ann first. ${NEW}`],
    [
      'the same sentence added by both',
      BRAVO,
      `${BRAVO} ${NEW}`,
      `${BRAVO} ${NEW} Ask Ann first.`,
      `${BRAVO} ${NEW} Ask Ann first.`,
    ],
    [
      'a deleted sentence',
      BRAVO,
      BRAVO.replace(/.*days. /, ''),
      BRAVO.replace('A late', 'Any late'),
      'Any late payment carries a charge.',
    ],
    [
      'the same change by both',
      BRAVO,
      BRAVO.replace('thirty', 'ten'),
      BRAVO.replace('thirty', 'ten'),
      BRAVO.replace('thirty', 'ten'),
    ],
    [
      'a line break and emphasis',
      BRAVO,
      BRAVO.replace('due within thirty', 'due\nwithin **thirty**'),
      BRAVO.replace('charge', 'fee'),
      'Payment is due\nwithin **thirty** days. A late payment carries a fee.',
    ],
    [
      'Chinese',
      '付款期限为三十天。逾期须付利息。',
      '付款期限为六十天。逾期须付利息。',
      '付款期限为三十天。逾期须付罚金。',
      '付款期限为六十天。逾期须付罚金。',
    ],
    [
      'two cells of a row',
      rows('Pears | 4', 'Figs | 7'),
      rows('Quinces | 4', 'Figs | 7'),
      rows('Pears | 5', 'Figs | 7'),
      rows('Quinces | 5', 'Figs | 7'),
    ],
    [
      'two cells of HTML',
      html('Pears | 4', 'Figs | 7'),
      html('Pears | 4', 'Figs | 8'),
      html('Plums | 7', 'Pears | 5', 'Figs | 7'),
      html('Plums | 7', 'Pears | 5', 'Figs | 8'),
    ],
    [
      'a row deleted beside a new one',
      rows('Pears | 4', 'Figs | 7', 'Nuts | 1'),
      rows('Pears | 4', 'Nuts | 1'),
      rows('Pears | 4', 'Plums | 7', 'Figs | 7', 'Dates | 1'),
      rows('Pears | 4', 'Plums | 7', 'Dates | 1'),
    ],
    [
      'a row added by each',
      rows('Pears | 4'),
      rows('Pears | 4', 'Figs | 7'),
      rows('Pears | 4', 'Nuts | 1'),
      rows('Pears | 4', 'Figs | 7', 'Nuts | 1'),
    ],
    [
      'a new column',
      rows('Pears | 4'),
      rows('Pears | 5'),
      '| Item | Tax | Price |\n| --- | --- | --- |\n| Pears | 0 | 4 |',
      '| Item | Tax | Price |\n| --- | --- | --- |\n| Pears | 0 | 5 |',
    ],
    [
      'an item with a new number',
      `3. ${CHARLIE}`,
      `3. Broken${CHARLIE.slice(7)}`,
      `4. ${CHARLIE}`,
      `4. Broken${CHARLIE.slice(7)}`,
    ],
  ])('%s merge with no flag', (_, base, mine, theirs, text) => {
    expect(mergeOne(base, mine, theirs)).toMatchObject({ text, flagged: [] });
  });

  test.each([
    ['one word', BRAVO, BRAVO.replace('thirty', 'ten'), BRAVO.replace('thirty', 'sixty')],
    ['two parts of a number', 'It costs 1,386.50 in all.', 'It costs 1,886.50 in all.', 'It costs 1,386.75 in all.'],
    ['one cell', rows('Pears | 48.00'), rows('Pears | 49.99'), rows('Pears | 52.00')],
    ['one empty cell', rows('Pears | '), rows('Pears | 5'), rows('Pears | 7')],
    [
      'a sentence that the source dropped',
      `${ALPHA} ${CHARLIE}`,
      `${ALPHA} ${CHARLIE.replace('depot', 'shop')}`,
      ALPHA,
    ],
    ['a column and a row', rows('Pears | 4'), '| Price |\n| --- |\n| 4 |', rows('Pears | 4', 'Figs | 7')],
    ['numbers that shift along their row', rows('1 | 2'), rows('1 | 9'), rows('2 | 3')],
  ])('changes to %s conflict, and both versions are there', (_, base, mine, theirs) => {
    expect(mergeOne(base, mine, theirs)).toMatchObject({ text: `${mine}\n\n${theirs}`, flagged: [mine], kept: [mine] });
  });

  test('a conflict is flagged on its words, and stays as it is through later editions until it is settled', () => {
    const [mine, theirs] = ['ten', 'sixty'].map((days) => BRAVO.replace('thirty', days));
    const conflict = mergeInGroups(
      edited(edition('first', [ALPHA, BRAVO]), BRAVO, mine),
      edition('second', [ALPHA, theirs]),
    );
    expect(conflict.pages[0].regions[1].flags).toMatchObject([{ span: { text: 'ten', start: 22 } }]);
    const third = edition('third', [NEW, ALPHA], [theirs]);
    expect(mergeInGroups(conflict, third)).toMatchObject({ text: textOf([NEW, ALPHA, mine, theirs]), flagged: [mine] });
    for (const [deleted, left] of [
      [mine, theirs],
      [theirs, mine],
    ])
      expect(mergeInGroups({ ...conflict, text: textOf([ALPHA, left]) }, third).text, deleted).toBe(
        textOf([NEW, ALPHA, left]),
      );
  });
});

describe('across the document', () => {
  const first = edition('first', [ALPHA, BRAVO], [CHARLIE]);

  test('a deletion holds, and is named only then', () => {
    const start = edited(first, `${BRAVO}\n\n`, '');
    expect(mergeInGroups(start, edition('second', [NEW, ALPHA], [BRAVO, CHARLIE]))).toMatchObject({
      text: textOf([NEW, ALPHA, CHARLIE]),
      kept: [''],
    });
    expect(mergeInGroups(start, edition('second', [ALPHA, CHARLIE]))).toMatchObject({
      text: textOf([ALPHA, CHARLIE]),
      kept: [],
    });
    const changed = BRAVO.replace('thirty', 'sixty');
    const restored = mergeInGroups(start, edition('second', [ALPHA, changed], [CHARLIE]));
    expect(restored).toMatchObject({ text: textOf([ALPHA, changed, CHARLIE]), kept: [], flagged: [changed] });
    expect(messagesIn(restored)).toEqual(['You had deleted this text, but the source has changed it since.']);
  });

  test('an edited paragraph that the source dropped stays, flagged, and is merged when the source has it again', () => {
    const mine = CHARLIE.replace('depot', 'shop');
    const result = mergeInGroups(edited(first, 'depot', 'shop'), edition('second', [ALPHA, BRAVO]));
    expect(result).toMatchObject({
      text: textOf([ALPHA, BRAVO, mine]),
      flagged: [mine],
      kept: [mine],
      pages: [{ number: 1 }],
    });
    expect(messagesIn(result)).toEqual(['Your version is kept, but the source no longer has this text.']);
    expect(mergeInGroups(result, edition('third', [CHARLIE, ALPHA, BRAVO]))).toMatchObject({
      text: textOf([mine, ALPHA, BRAVO]),
      flagged: [],
    });
  });

  test('a paragraph that the source moved and changed takes its edit and its note along', () => {
    const start = edited(first, /twelve(.*)/, 'ten$1\n\nMy note');
    const moved = ALPHA.replace('awning', 'roof');
    expect(mergeInGroups(start, edition('second', [BRAVO], [CHARLIE, moved]))).toMatchObject({
      text: textOf([BRAVO, CHARLIE, moved.replace('twelve', 'ten'), 'My note']),
      flagged: [],
    });
  });

  test('a paragraph that the user moved stays where it was put, with the new wording', () => {
    const start = editedResult(first, () => textOf([CHARLIE, ALPHA, BRAVO]));
    const pages = edition('second', [ALPHA, NEW], [BRAVO], [CHARLIE.replace('depot', 'shop')]);
    for (const groups of [[[1, 2, 3]], [[1], [2], [3]], [[3], [2], [1]]])
      expect(mergeInGroups(start, pages, groups).text).toBe(
        textOf([CHARLIE.replace('depot', 'shop'), ALPHA, NEW, BRAVO]),
      );
  });

  test('an edit stays with its paragraph, and not with a quotation of it that is read first', () => {
    const pages = edition('second', [BRAVO, NEW], [NEW], [ALPHA, BRAVO, CHARLIE]);
    const start = edited(edition('first', [NEW], [ALPHA, BRAVO, CHARLIE]), 'thirty', 'ten');
    for (const groups of [[[1, 2, 3]], [[1], [2], [3]]])
      expect(mergeInGroups(start, pages, groups).text).toBe(
        textOf([BRAVO, NEW, NEW, ALPHA, BRAVO.replace('thirty', 'ten'), CHARLIE]),
      );
  });

  test('of equal paragraphs, the edited one is told by its changed neighbours', () => {
    const blocks = [ALPHA, 'Not applicable.', BRAVO, 'Not applicable.', CHARLIE];
    const renewed = ['Not applicable.', ...blocks.map((text) => text.replace(/crates|late|goods/, 'new'))];
    const start = editedResult(edition('first', blocks), () => textOf(blocks.with(1, 'Not applicable yet.')));
    expect(mergeInGroups(start, edition('second', renewed)).text).toBe(textOf(renewed.with(2, 'Not applicable yet.')));
  });

  test('paragraphs that the source parts or runs together keep their edits', () => {
    const parted = ALPHA.split(/(?<=\.) /);
    const mine = (text) => text.replace('twelve', 'ten').replace('awning', 'roof');
    for (const [before, after] of [
      [[ALPHA], parted],
      [parted, [ALPHA]],
    ])
      expect(mergeInGroups(editedResult(edition('first', before), mine), edition('second', after)).text).toBe(
        mine(textOf(after)),
      );
  });

  test.each([
    ['morning', 'day'],
    ['each', 'every'],
    [' each morning', ''],
    [/.*/, 'Gone.'],
  ])('a word that a page breaks in one edition is one word (%s)', (from, to) => {
    const whole = [[set('The keeper of the mill read the gauge each morning at six sharp.', 0.2, 0.3)]];
    const broken = [
      [set('The keeper of the mill read the gauge each morn-', 0.7, 0.8)],
      [set('ing at six sharp.', 0.15, 0.25)],
    ];
    for (const [before, after] of [
      [whole, broken],
      [broken, whole],
    ]) {
      const start = edited(cued('first', ...before), from, to);
      expect(mergeInGroups(start, cued('second', ...after))).toMatchObject({ text: start.text, flagged: [] });
    }
  });

  test('a note between the items of a list stays there when a page break comes before it', () => {
    const items = ['- pears from the orchard', '- plums from the hill', '- figs from the coast'];
    const start = edited(
      cued(
        'first',
        items.map((item, at) => set(item, 0.2 + at / 10, 0.22 + at / 10)),
      ),
      'hill\n',
      'hill\n\nMy note\n\n',
    );
    const pages = cued('second', [set(items[0], 0.8, 0.82)], [set(items[1], 0.1, 0.12), set(items[2], 0.13, 0.15)]);
    for (const groups of [[[1, 2]], [[2], [1]]]) expect(mergeInGroups(start, pages, groups).text).toBe(start.text);
  });

  test("page markers are the new edition's, and a note at the top of a page goes with the text under it", () => {
    const options = { pageMarkers: true };
    const start = edited(first, CHARLIE, `My note\n\n${CHARLIE}`, options);
    const pages = edition('second', [NEW, ALPHA], [BRAVO], [CHARLIE]);
    expect(mergeInGroups(start, pages, undefined, options).text).toBe(
      textOf(['<!-- page 1 -->', NEW, ALPHA, '<!-- page 2 -->', BRAVO, '<!-- page 3 -->', 'My note', CHARLIE]),
    );
  });
});

describe('while only some pages are read again', () => {
  const start = editedResult(edition('first', [ALPHA, BRAVO], [CHARLIE]), (text) =>
    text.replace('thirty', 'ten').replace('depot', 'shop'),
  );

  test('an edit whose text has gone to another page waits, flagged, and takes no page away', () => {
    const pages = edition('second', [NEW, ALPHA], [BRAVO, CHARLIE]);
    const part = mergeInGroups(start, pages, [[1]]);
    expect(part).toMatchObject({ text: `${NEW}\n\n${start.text}`, flagged: [BRAVO.replace('thirty', 'ten')] });
    const typed = { ...part, text: part.text.replace('a charge', 'a fee').replace('added', 'put') };
    expect(mergeInGroups(typed, pages, [[2]])).toMatchObject({ text: typed.text, flagged: [] });
  });

  test('an edit comes along from a page that is not read again', () => {
    const part = mergeInGroups(start, edition('second', [ALPHA, BRAVO, CHARLIE], [NEW]), [[1]]);
    expect(part).toMatchObject({ text: start.text, flagged: [] });
  });

  test('a third edition may come before the second is read to its end', () => {
    const part = mergeInGroups(start, edition('second', [NEW, ALPHA], [BRAVO, CHARLIE]), [[1]]);
    expect(mergeInGroups(part, edition('third', [ALPHA], [BRAVO], [CHARLIE]))).toMatchObject({
      text: start.text,
      flagged: [],
    });
  });

  test('a paragraph stays joined to an old page that it still goes on in', () => {
    const [before, after] = [ALPHA, ALPHA.replace('twelve', 'nine')].map((text, at) =>
      paged([text, CHARLIE], 4, `edition ${at}`),
    );
    expect(before[0].regions).toHaveLength(2);
    expect(mergeInGroups(edited(before, 'writing', 'ink'), after, [[1]]).text).toBe(
      textOf([ALPHA.replace('twelve', 'nine'), CHARLIE.replace('writing', 'ink')]),
    );
  });
});

describe('corrections', () => {
  const corrected = (markdown, parsed, more) => ({ markdown, parsed, corrected: true, ...more });
  const merge = (before, ...after) =>
    mergeInGroups(
      editedResult(edition('first', before), (text) => text),
      edition('second', ...after),
    );

  test('a flag that was checked stays away, and one on a changed word does not', () => {
    const checked = [corrected(BRAVO, BRAVO)];
    expect(merge(checked, [NEW], [doubting(BRAVO, 'thirty', 'thirsty')])).toMatchObject({ flagged: [], kept: [BRAVO] });
    const changed = BRAVO.replace('thirty', 'sixty');
    expect(merge(checked, [doubting(changed, 'sixty', 'sixth')])).toMatchObject({
      text: textOf([changed]),
      flagged: [changed],
      kept: [],
    });
  });

  test('a second reading is merged as an edit is', () => {
    const misread = BRAVO.replace('thirty', 'thirsty');
    expect(merge([corrected(BRAVO, misread)], [NEW, misread.replace('charge', 'fee')])).toMatchObject({
      text: textOf([NEW, BRAVO.replace('charge', 'fee')]),
      flagged: [],
    });
    // A stored correction may lack what was parsed.
    expect(merge([corrected(BRAVO)], [misread])).toMatchObject({ text: textOf([BRAVO, misread]), flagged: [BRAVO] });
  });

  test('a box around several regions still stands for them, and one where nothing was read stays', () => {
    const table = corrected(rows('Pears | 4'), 'Item Price\n\nPears 4', { kind: 'table' });
    const result = merge([ALPHA, table, corrected('Stamped.', '')], [NEW], [ALPHA, 'Item Price', 'Pears 4']);
    expect(result).toMatchObject({ text: textOf([NEW, ALPHA, table.markdown, 'Stamped.']), flagged: [] });
    expect(result.pages[1].regions[1]).toMatchObject({ kind: 'table', corrected: true });
  });

  test('a retouched figure keeps its file on another page, and no new figure takes that name', () => {
    const figure = (id, more) => ({ kind: 'figure', markdown: `![Figure](a.assets/${id}.png)`, ...more });
    const start = editedResult(edition('first', [ALPHA, figure('p1r2', { corrected: true })]), (text) => text);
    const pages = edition('second', [NEW, figure('p1r2')], [ALPHA, figure('p2r2')]);
    const text = textOf([NEW, figure('p1r3').markdown, ALPHA, figure('p1r2').markdown]);
    const result = mergePages(new SourceMap(start), pages, { pageCount: 2, unread: [] });
    expect([result.text, result.ids.get('p1r2'), result.ids.get('p2r2')]).toEqual([text, 'p1r3', undefined]);
    expect(mergeInGroups(result, pages).text).toBe(text);
  });
});
