// How many lines of generated screenshots come out character for character.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../scripts/chromium';
import { textOf } from '../server/core/block';
import type { Region } from '../server/core/page';
import { groupBy, sum } from '../server/util/collections';
import { percent } from './report';
import { parseWith, readOutput } from './runCli';
import { renderScreenshot, screenshotOf, VIEWPORT, type Screenshot } from './screens/generate';
import { scoreLines, type LineScore } from './screens/score';

/** Pictures that are in `out` already are not drawn again. */
export async function reportScreenshots(
  count: number,
  seed: number,
  out: string,
  options: readonly string[],
): Promise<void> {
  const shots = Array.from({ length: count }, (_, at) => screenshotOf(seed + at));
  const pathOf = (shot: Screenshot): string => join(out, `screen-${shot.seed}.png`);
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: VIEWPORT });
  for (const shot of shots)
    if (!existsSync(pathOf(shot))) writeFileSync(pathOf(shot), await renderScreenshot(page, shot));
  await browser.close();
  await parseWith(shots.map(pathOf), out, options);

  const scored: (Screenshot & { score: LineScore })[] = [];
  for (const shot of shots)
    scored.push({ ...shot, score: scoreRegions(shot, (await readOutput(pathOf(shot), out)).regions) });
  const parts = [
    ...groupBy(scored, ({ font }) => font),
    ...groupBy(scored, ({ hasWindow }) => (hasWindow ? 'In a window' : 'Alone')),
    ...groupBy(scored, ({ size }) => (size < 15 ? '12 to 14 pixels' : '15 to 20 pixels')),
    ['All', scored] as const,
  ];
  for (const [name, part] of parts) {
    const share = (key: keyof LineScore): string =>
      percent(
        sum(part, ({ score }) => score[key]),
        sum(part, ({ score }) => score.lines),
      );
    console.log(
      `${name}: exact ${share('exact')}, wrong with no flag ${share('unflagged')}, exact with a flag ${share('needless')}`,
    );
  }
}

/** Only the longest fence counts, so a listing that is split loses lines. */
function scoreRegions({ lines }: Screenshot, regions: readonly Region[]): LineScore {
  const [fence] = regions.filter(({ kind }) => kind === 'code').sort((a, b) => b.markdown.length - a.markdown.length);
  if (!fence?.content) return scoreLines(lines, '', []);
  const flags = fence.flags.map((flag) => ({
    ...flag,
    span: flag.contentSpan && { text: '', start: flag.contentSpan[0], end: flag.contentSpan[1] },
  }));
  return scoreLines(lines, textOf(fence.content), flags);
}
