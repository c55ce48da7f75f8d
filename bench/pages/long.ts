import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Browser } from 'playwright-core';
import { writeDocument } from '../../server/markdown/documentWriter';
import { emptyStats, FORMAT_VERSION, type Page, type Region } from '../../server/core/page';
import { outputPathsAt } from '../../server/results/outputPaths';
import { formatRecord, makeRecord } from '../../server/results/record';

const PARAGRAPHS = 10;
const SIZE = { width: 600, height: 840 };

/** A PDF of full pages, and beside it the outputs that a parse would take minutes to write. */
export async function writeLongResult(browser: Browser, path: string, count: number): Promise<void> {
  const paragraph = (page: number, at: number): Region => ({
    id: `p${page}r${at + 1}`,
    kind: 'text',
    box: [0.08, (at + 0.1) / PARAGRAPHS, 0.92, (at + 0.9) / PARAGRAPHS],
    markdown: `Paragraph ${at + 1} of page ${page}.${' The gauges on the ridge were read each morning.'.repeat(6)}`,
    reader: 'text-layer',
    flags: [],
  });
  const pages = Array.from({ length: count }, (_, index): Page => {
    const regions = Array.from({ length: PARAGRAPHS }, (_, at) => paragraph(index + 1, at));
    return { number: index + 1, ...SIZE, regions, stats: emptyStats() };
  });

  const tab = await browser.newPage();
  await tab.setContent(`<style>@page { size: ${SIZE.width}pt ${SIZE.height}pt; margin: 0 } body { margin: 0; font: 11pt sans-serif }
    p { margin: 0 9%; padding-top: 12pt; box-sizing: border-box; height: ${SIZE.height / PARAGRAPHS}pt }</style>
    ${pages.flatMap(({ regions }) => regions.map(({ markdown }) => `<p>${markdown}</p>`)).join('')}`);
  await tab.pdf({ path, preferCSSPageSize: true });

  const place = outputPathsAt(path.replace(/\.pdf$/, ''));
  const { markdown } = writeDocument(pages, { pageMarkers: false });
  writeFileSync(place.markdown, markdown);
  writeFileSync(
    place.record,
    formatRecord(makeRecord({ version: FORMAT_VERSION, source: basename(path), pages }, markdown, {})),
  );
}
