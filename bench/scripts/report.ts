// Scores the scripts that Tesseract reads, on generated and damaged pages.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../../scripts/chromium';
import { installFromDebian } from '../../scripts/packages';
import { textOf } from '../../server/core/block';
import { SCRIPTS, type Script } from '../../server/core/scripts';
import { sum } from '../../server/util/collections';
import { percent } from '../report';
import { parseFiles, readOutput } from '../runCli';
import { editDistance } from '../score/editDistance';
import { FONT_PACKAGES, scriptPage } from './pages';

/** The greatest share of a script's characters that may be wrong. */
const targetOf = (script: Script): number => (['Arabic', 'Devanagari', 'Thai'].includes(script) ? 0.06 : 0.03);

/** Counts the characters to insert, delete or replace. Spaces and punctuation count, and a run of white space is one. */
export function characterErrors(read: string, truth: string): number {
  const [ours, theirs] = [read, truth].map((text) => text.normalize('NFC').replace(/\s+/g, ' ').trim());
  return editDistance(ours, theirs, 1);
}

/** Parses `count` pages of each script, of the odd seeds that no rule was tuned on. The script is detected unless `options` name it. */
export async function reportScripts(count: number, out: string, options: readonly string[]): Promise<void> {
  installFromDebian(...FONT_PACKAGES);
  const pages: { script: Script; path: string; truth: string }[] = [];
  const browser = await launchChromium();
  try {
    for (const script of SCRIPTS) {
      for (let seed = 1; seed < 2 * count; seed += 2) {
        const { jpeg, texts } = await scriptPage(browser, script, seed);
        pages.push({ script, path: join(out, `${script}-${seed}.jpg`), truth: texts.join('\n') });
        writeFileSync(pages.at(-1)!.path, jpeg);
      }
    }
  } finally {
    await browser.close();
  }
  await parseFiles(
    pages.map(({ path }) => path),
    out,
    options,
  );
  for (const script of SCRIPTS) {
    const scores = await Promise.all(
      pages
        .filter((page) => page.script === script)
        .map(async ({ path, truth }) => {
          const { regions } = await readOutput(path, out);
          const read = regions.flatMap(({ content }) => (content ? textOf(content) : [])).join('\n');
          return {
            errors: characterErrors(read, truth),
            length: truth.length,
            flags: sum(regions, ({ flags }) => flags.length),
          };
        }),
    );
    const [errors, length, flags] = (['errors', 'length', 'flags'] as const).map((name) =>
      sum(scores, (score) => score[name]),
    );
    const verdict = errors <= targetOf(script) * length ? 'meets' : 'misses';
    console.log(
      `${script}: ${percent(errors, length)} characters wrong, which ${verdict} ${100 * targetOf(script)}%; ${flags} flags`,
    );
  }
}
