import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAdded, SourceMap } from '../../server/markdown/edits/sourceMap';
import { editedResult, markdownOf, mergeInGroups, paged, textOf } from '../support/editions';
import { joinablePages, somePages } from '../support/pages';

const VOCABULARY = (
  'rain mill gauge ridge weir orchard keeper ledger spring valley river bridge snow slope county office autumn bottle funnel ' +
  'water season record level week month north south rises falls stands reads holds the the of and was by near in'
).split(' ');
// `RUNS` asks for more.
const RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 4) };
const REPEATED = 'This part is left blank on purpose by the county office.';

/** From few words, so that sentences have many in common. Its second word is its own. */
function sentence(name) {
  const bytes = createHash('sha256').update(name).digest().subarray(0, 7);
  return ['The', name, ...Array.from(bytes, (byte) => VOCABULARY[byte % VOCABULARY.length]), 'ends.'].join(' ');
}

/** Its units are sentences or rows. Each has one place that the user or the source may change. */
const unitsOf = (kind, name) =>
  ({
    paragraph: () => ['a', 'b', 'c'].map((letter) => sentence(name + letter)),
    short: () => [sentence(`${name}a`)],
    table: () => ['a', 'b', 'c', 'd'].map((letter, at) => `${name}${letter} | ${at % 2}`),
    repeated: () => [REPEATED],
  })[kind]();
const blockOf = (kind, units) => (kind === 'table' ? units : units.join(' '));
const changed = (unit, mark) => unit.replace(/(\w+)(\.?)$/, `${mark}$2`);

const plan = fc.record({
  kind: fc.constantFrom('paragraph', 'paragraph', 'short', 'table', 'repeated'),
  user: fc.constantFrom('none', 'none', 'edit', 'edit', 'cut', 'delete', 'note'),
  source: fc.constantFrom('none', 'none', 'none', 'change', 'extend', 'drop'),
  inserted: fc.constantFrom(0, 0, 0, 1, 4),
  isOnNewPage: fc.constantFrom(false, false, false, true),
});

/** The first edition, the user's text, the second edition, and what their merge must be. */
function versionsOf(plans) {
  const [first, mine, second, merged, dropped] = [[], [], [], [], []];
  for (const [at, { kind, user, source, inserted, isOnNewPage }] of plans.entries()) {
    const units = unitsOf(kind, `u${at}`);
    const isLong = units.length > 1;
    const byUser = (own) =>
      user === 'edit'
        ? own.with(0, changed(own[0], `EDIT${at}`))
        : user === 'cut' && isLong
          ? own.toSpliced(1, 1)
          : own;
    const [added] = unitsOf(kind, `x${at}`);
    const theirs =
      !isLong || user === 'delete'
        ? units
        : ({ change: units.with(2, changed(units[2], `new${at}`)), extend: units.toSpliced(2, 0, added) }[source] ??
          units);
    // A heading keeps tables apart, and tells one repeated paragraph from the next.
    // It also parts a note from a deleted paragraph, which the note would count as a new wording of.
    const isHeaded =
      kind === 'table' || kind === 'repeated' || [user, plans[at - 1]?.user].sort().join() === 'delete,note';
    const heading = isHeaded ? [`**Part ${at}.**`] : [];
    const news = Array.from({ length: inserted }, (_, count) => unitsOf('paragraph', `n${at}n${count}`).join(' '));
    const note = user === 'note' ? [`NOTE${at}.`] : [];
    const own = (some) => (user === 'delete' ? [] : [blockOf(kind, byUser(some))]);
    const isWorkedOn = user === 'edit' || (user === 'cut' && isLong);

    first.push(...(isOnNewPage && at > 0 ? [null] : []), ...heading, blockOf(kind, units));
    mine.push(...heading, ...own(units), ...note);
    if (source === 'drop') {
      dropped.push(...(isWorkedOn ? own(units) : []));
      second.push(...heading);
      merged.push(...heading, ...(isWorkedOn ? own(units) : []), ...note);
    } else {
      second.push(...news, ...heading, blockOf(kind, theirs));
      merged.push(...news, ...heading, ...own(theirs), ...note);
    }
  }
  for (const blocks of [first, mine, second, merged]) blocks.push('**Signed by the keeper.**');
  return { first, mine, second, merged, dropped };
}

const cases = fc
  .record({
    plans: fc.array(plan, { minLength: 1, maxLength: 10 }),
    lines: fc.tuple(fc.integer({ min: 4, max: 14 }), fc.integer({ min: 4, max: 14 })),
    order: fc.infiniteStream(fc.nat(5)),
  })
  .map(({ plans, lines, order }) => {
    const versions = versionsOf(plans);
    const pages = paged(versions.second, lines[1], 'second');
    const numbers = pages.map(({ number }) => number);
    const turns = numbers.map(() => order.next().value);
    return {
      ...versions,
      plans,
      pages,
      heights: lines,
      start: editedResult(paged(versions.first, lines[0], 'first'), () => textOf(versions.mine)),
      groups: [0, 1, 2, 3, 4, 5]
        .map((turn) => numbers.filter((_, at) => turns[at] === turn))
        .filter(({ length }) => length),
    };
  });

const marksIn = (text) => (text.match(/(EDIT|NOTE)\d+/g) ?? []).sort();

test('each edit, deletion and note is in its place in a new edition, however its pages come', () => {
  fc.assert(
    fc.property(cases, ({ start, pages, groups, merged, dropped }) => {
      for (const result of [mergeInGroups(start, pages), mergeInGroups(start, pages, groups)]) {
        expect(result.text).toBe(textOf(merged));
        expect(result.flagged).toEqual(dropped.map(markdownOf));
        expect(result.pages.map(({ number, former }) => [number, former])).toEqual(
          pages.map(({ number }) => [number, undefined]),
        );
      }
    }),
    RUNS,
  );
});

test('no edit is lost or doubled at any time while the pages are read one job after another', () => {
  fc.assert(
    fc.property(cases, ({ start, pages, groups, second }) => {
      // Each group is a job of its own, as with chosen pages.
      let result = start;
      for (const group of groups) {
        result = mergeInGroups(result, pages, [group]);
        expect(marksIn(result.text)).toEqual(marksIn(start.text));
      }
      const names = (text) => (text.match(/\b(n\d+n\d[abc]|x\d+a|new\d+)\b/g) ?? []).sort();
      expect(names(result.text)).toEqual(names(textOf(second.filter(Boolean))));
      expect(result.text).toBe(mergeInGroups(start, pages).text);
      expect(mergeInGroups(result, pages).text).toBe(result.text);
    }),
    RUNS,
  );
});

/** At any place, also inside a word or a table's markup. Each leaves one `@`. */
const typing = fc.array(
  fc.tuple(fc.nat(999), fc.constantFrom(0, 0, 3, 30), fc.constantFrom('@', ' @ ', '\n\n@\n\n', '\n- @\n')),
  { maxLength: 4 },
);
const typed = (edits) => (text) =>
  edits.reduce((old, [place, length, own]) => {
    const at = Math.floor((place / 1000) * old.length);
    return old.slice(0, at) + own + old.slice(at + length);
  }, text);
const ofEdition = (pages, sourceHash) => pages.map((page) => ({ ...page, sourceHash }));
const backwards = (pages) => pages.map(({ number }) => [number]).reverse();
const unspaced = (text) => text.replace(/\s/g, '');

test('text that only flows over other pages keeps any typing as it is', () => {
  fc.assert(
    fc.property(cases, typing, ({ first, heights }, edits) => {
      const start = editedResult(paged(first, heights[0], 'first'), typed(edits));
      // A note at a page break inside a paragraph or a table goes after it, where the new edition has no break there.
      const { segments } = new SourceMap(start);
      fc.pre(!segments.some((segment, at) => segment.region?.continues && at > 0 && isAdded(segments[at - 1])));
      const pages = paged(first.filter(Boolean), heights[1], 'second');
      for (const order of [undefined, backwards(pages)]) {
        const { text, flagged } = mergeInGroups(start, pages, order);
        expect([unspaced(text), flagged], start.text).toEqual([unspaced(start.text), []]);
      }
    }),
    RUNS,
  );
});

test('whatever two editions hold, all that was typed is there once, and each region has its own id', () => {
  const anyPages = fc.oneof(somePages, joinablePages);
  fc.assert(
    fc.property(anyPages, typing, anyPages, anyPages, fc.boolean(), (first, edits, second, third, pageMarkers) => {
      const start = editedResult(first, typed(edits), { pageMarkers });
      let result = start;
      for (const [pages, groups] of [
        [ofEdition(second, 'second'), backwards(second).slice(1)],
        [ofEdition(third, 'third'), backwards(third)],
        [first, undefined],
      ]) {
        result = mergeInGroups(result, pages, groups, { pageMarkers });
        expect(result.text.split('@').length, start.text).toBe(start.text.split('@').length);
        const ids = result.pages.flatMap(({ regions }) => regions.map(({ id }) => id));
        expect(new Set(ids).size).toBe(ids.length);
      }
    }),
    RUNS,
  );
});

test('with no edits, a new edition gives what the command line writes', () => {
  fc.assert(
    fc.property(joinablePages, joinablePages, fc.boolean(), (first, second, pageMarkers) => {
      const [start, expected] = [first, ofEdition(second, 'second')].map((pages) =>
        editedResult(pages, String, { pageMarkers }),
      );
      const { pages, text } = mergeInGroups(start, ofEdition(second, 'second'), backwards(second), { pageMarkers });
      expect({ pages, text }).toEqual(expected);
    }),
    RUNS,
  );
});
