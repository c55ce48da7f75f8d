// Benchmarks on pages that are made here, so that their labels are exact.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../scripts/chromium';
import { sum } from '../server/util/collections';
import type { Region } from '../server/core/page';
import { longestCommonSubsequence } from '../server/text/similarity';
import { makeInvoice } from './pages/invoice';
import { PASSAGES } from './pages/prose';
import { seeded, shuffled } from './pages/random';
import { damage, renderSheet } from './pages/render';
import { percent } from './report';
import { parseFiles, readOutput } from './runCli';

const SHUFFLE_FONTS = ['DejaVu Serif', 'DejaVu Sans'];

/** Half of the invoices are Chinese, and half of each language are stamped. */
export async function reportInvoices(
  count: number,
  seed: number,
  out: string,
  options: readonly string[],
): Promise<void> {
  const browser = await launchChromium();
  const invoices = [];
  for (let index = 0; index < count; index++) {
    const random = seeded(seed + index);
    const [language, isStamped] = [index % 2 === 0 ? 'english' : 'chinese', index % 4 >= 2] as const;
    const { values, ...sheet } = makeInvoice(language, isStamped, random);
    const path = join(out, `${language}-${seed + index}${isStamped ? '-stamped' : ''}.jpg`);
    writeFileSync(path, await damage(await renderSheet(browser, sheet, 'png'), random));
    invoices.push({ path, values });
  }
  await browser.close();
  await parseFiles(
    invoices.map(({ path }) => path),
    out,
    options,
  );

  const outcomes = [];
  for (const { path, values } of invoices) {
    const { name, regions } = await readOutput(path, out);
    const judged = judgeValues(values, regions);
    const silent = values.filter((_, at) => judged[at] === 'silent');
    console.log(
      `${name}  ${judged.filter((outcome) => outcome === 'exact').length} of ${values.length} exact, ${sum(regions, ({ flags }) => flags.length)} flags  ${silent.join(' ')}`,
    );
    outcomes.push(...judged);
  }
  for (const name of ['exact', 'flagged', 'silent'])
    console.log(`${name}: ${percent(outcomes.filter((outcome) => outcome === name).length, outcomes.length)}`);
}

/** A value that is not exact counts as flagged if a flag's span is like it, or a region with its neighbours is flagged as a whole. */
function judgeValues(values: readonly string[], regions: readonly Region[]): ('exact' | 'flagged' | 'silent')[] {
  const written = regions.flatMap((region) =>
    (
      region.markdown
        .replace(/<[^>]*>/g, '|')
        .replace(/ ?([年月日]) ?/g, '$1')
        .match(/\d+年\d+月\d+日|\d(?:[\d,.-]*\d)?/g) ?? []
    ).map((text) => ({ text, region })),
  );
  const unused = [...written];
  const places = values.map((value) => {
    const at = unused.findIndex(({ text }) => text === value);
    return at < 0 ? undefined : unused.splice(at, 1)[0].region;
  });
  const spans = regions.flatMap(({ flags }) =>
    flags.flatMap(({ span, other }) => [span?.text ?? '', other?.text ?? '']),
  );
  return values.map((value, at) => {
    if (places[at]) return 'exact';
    const isLike = (text: string): boolean =>
      longestCommonSubsequence(text, value).length >=
      Math.max(value.length, Math.min(text.length, 2 * value.length)) / 2;
    const around = [
      places.slice(0, at).findLast(Boolean),
      places.slice(at).find(Boolean),
      ...regions.filter(({ markdown }) => markdown === ''),
    ];
    return spans.some(isLike) || around.some((region) => region?.flags.some(({ span }) => !span))
      ? 'flagged'
      : 'silent';
  });
}

/** A reader that guesses from language does worse where the words are in no order. */
export async function reportShuffle(out: string, options: readonly string[]): Promise<void> {
  const browser = await launchChromium();
  const pages = [];
  for (const [index, passage] of PASSAGES.entries()) {
    const words = passage.split(/\s+/);
    for (const [order, printed] of Object.entries({ ordered: words, shuffled: shuffled(words, seeded(index)) })) {
      const rest = [...printed];
      const paragraphs = passage
        .split('\n')
        .map((paragraph) => `<p>${rest.splice(0, paragraph.split(' ').length).join(' ')}</p>`);
      const html = `<div style="font: 12px/1.4 '${SHUFFLE_FONTS[index % SHUFFLE_FONTS.length]}'">${paragraphs.join('')}</div>`;
      const path = join(out, `${order}-${index}.jpg`);
      writeFileSync(
        path,
        await damage(await renderSheet(browser, { width: 720, height: 320, html }, 'png'), seeded(index)),
      );
      pages.push({ path, order, printed });
    }
  }
  await browser.close();
  await parseFiles(
    pages.map(({ path }) => path),
    out,
    options,
  );

  const bare = (words: readonly string[]): string[] => words.map((word) => word.replace(/\P{L}/gu, '')).filter(Boolean);
  for (const order of ['ordered', 'shuffled']) {
    let [right, all] = [0, 0];
    for (const { path, printed } of pages.filter((page) => page.order === order)) {
      const read = bare((await readOutput(path, out)).markdown.split(/\s+/));
      right += longestCommonSubsequence(read, bare(printed)).length;
      all += Math.max(read.length, printed.length);
    }
    console.log(`${order}: word accuracy ${percent(right, all)}`);
  }
}
