import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cropOf } from '../../server/api/flagPlace';
import { Failure } from '../../server/util/failure';
import { codeActionsOf, diagnosticsOf, flagsIn } from '../../server/lsp/flags';
import { inspect } from '../../server/results/conflicts';
import { findResult } from '../../server/results/findResult';
import { chooseOutputPaths, outputPathsAt } from '../../server/results/outputPaths';
import { formatRecord, makeRecord, readRecord } from '../../server/results/record';
import { summarise } from '../../server/results/summary';
import { markChecked, takeOther } from '../../server/markdown/edits/corrections';
import { exportRegion } from '../../server/markdown/edits/export';
import { mergePages } from '../../server/markdown/edits/merge';
import { pageViewsOf } from '../../server/session/pageViews';
import { ResultFile } from '../../server/results/resultFile';
import { NO_OPEN_FILES } from '../../server/results/markdownFile';
import { tableAssets } from '../../server/results/assets';
import { folderWith } from '../support/files';
import { damagedBytes, damagedJson } from '../support/fuzz';
import { laidOutPage, doubting, set, tables, written } from '../support/pages';

const fresh = [
  [
    set('## 1 Rain', 0.1, 0.12, { bookmark: 1, tag: 2 }),
    set('The keeper of the mill read the gauge each morn-', 0.7, 0.8),
  ],
  [set('ing at six.', 0.15, 0.25), set(tables.pipes('Site | Rain', 'Ridge | 12'), 0.7, 0.8)],
  [
    set(tables.pipes('Site | Rain', 'Mill | 7'), 0.15, 0.25),
    { ...set('It was 1,250 mm.', 0.3, 0.4), ...doubting('It was 1,250 mm.', '1,250', '1,260'), original: 'It was.' },
    set('1 A note.', 0.82, 0.84, { kind: 'footnote', size: 9 }),
  ],
].map((regions, at) => ({ ...laidOutPage(at + 1, regions), label: 'iv', failure: undefined }));
const { pages, text } = written(fresh, { pageMarkers: true });
const record = makeRecord({ version: 1, source: 'a.pdf', pages }, text, { 'p1r1.png': '' });
const EVERYWHERE = { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } };

/** All that the editor does with a result, short of the disk and the model. */
function use(map) {
  JSON.stringify([
    pageViewsOf(map),
    diagnosticsOf(map, 'changed'),
    codeActionsOf({ path: 'a.pdf' }, map, EVERYWHERE, 'changed'),
  ]);
  for (const { page, region, flag } of flagsIn(map, EVERYWHERE)) cropOf(page, region, flag);
  tableAssets(map);
  const regions = map.pages.flatMap((page) => page.regions);
  const changes = [
    () => mergePages(map, [fresh[1]], { pageCount: 3, unread: [], pageMarkers: true }),
    ...regions.flatMap((region) => [
      () => markChecked(map, region.id),
      () => takeOther(map, region.id),
      () => exportRegion(map.current(region).markdown, 'latex'),
    ]),
  ];
  for (const change of changes) {
    try {
      change();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  }
}

test('a damaged record is refused, or else works in a session', async () => {
  const folder = folderWith({ 'a.md': `${text}\nMy own words.\n\n<!-- Not read yet: pages 4-99999999999. -->\n` });
  const [path, paths] = [join(folder, 'a.pdf'), outputPathsAt(join(folder, 'a'))];
  const asJson = damagedJson(record).map((value) => JSON.stringify(value, null, 2));
  let opened = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(asJson, asJson, asJson, damagedBytes(Buffer.from(formatRecord(record)))),
      async (content) => {
        writeFileSync(paths.record, content);
        await Promise.all([chooseOutputPaths(path, folder), findResult(path)]);
        const [whole, summary] = [await readRecord(paths.record), await summarise(paths.record)];
        if (whole && summary) expect(summary.pages.length).toBe(whole.pages.length);
        // The command line would lose the user's words.
        expect((await inspect(paths, 'a.pdf')).conflict).toBeDefined();
        const map = await new ResultFile(path, paths, NO_OPEN_FILES).current();
        opened += Math.sign(map.pages.length);
        use(map);
      },
    ),
  );
  expect(opened).toBeGreaterThan(30);
});
