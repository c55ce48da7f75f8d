// The tasks that need no large model, on pages that are made here.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../scripts/chromium';
import { DEFAULT_OPTIONS, type ParseOptions } from '../server/api/options';
import { UNMONITORED } from '../server/api/progress';
import type { Task, TaskResult } from '../server/api/taskResult';
import { Pipeline } from '../server/pipeline/pipeline';
import { TaskRun } from '../server/tasks/taskRun';
import { CHART_KINDS, makeChart } from './pages/chart';
import { FORM_KINDS, makeForm } from './pages/forms';
import { seeded } from './pages/random';
import { damage, renderSheet, type Sheet } from './pages/render';
import { percent } from './report';

export interface Sample {
  count: number;
  seed: number;
  out: string;
  lineReader: string;
}

/** Draws a sheet as `name`, and runs the task on it. A JPEG is a damaged scan. */
type Trial = (sheet: Sheet, name: string, task: Task, random: () => number) => Promise<TaskResult>;

async function withTrial({ out, lineReader }: Sample, work: (trial: Trial) => Promise<void>): Promise<void> {
  const [browser, pipeline] = [await launchChromium(), new Pipeline(join(__dirname, '..', 'dist'))];
  const options: ParseOptions = { ...DEFAULT_OPTIONS, lineReader };
  await work(async (sheet, name, task, random) => {
    const drawn = await renderSheet(browser, sheet, name.endsWith('.pdf') ? 'pdf' : 'png');
    const path = join(out, name);
    writeFileSync(path, name.endsWith('.jpg') ? await damage(drawn, random) : drawn);
    return new TaskRun(pipeline, task, { options, signal: UNMONITORED.signal, onProgress: () => {} }).on([
      { path, name },
    ]);
  }).finally(() => (pipeline.close(), browser.close()));
}

export function reportFields(sample: Sample, forms: readonly string[]): Promise<void> {
  const kinds = Object.keys(FORM_KINDS) as (keyof typeof FORM_KINDS)[];
  const bare = (text: string | null): string | undefined => text?.normalize('NFKC').replace(/\s/g, '');
  return withTrial(sample, async (trial) => {
    for (const form of forms) {
      const tally = { present: 0, right: 0, doubted: 0, missed: 0, flagged: 0, silent: 0, absent: 0, guessed: 0 };
      for (let seed = sample.seed; seed < sample.seed + sample.count; seed++) {
        const [kind, random] = [kinds[seed % kinds.length], seeded(seed)];
        const [sheet, name] = [makeForm(kind, random), `${seed}-${kind}.${form}`];
        const result = await trial(sheet, name, { task: 'fields', names: Object.keys(sheet.fields) }, random);
        for (const [field, { value, flags }] of Object.entries(result.task === 'fields' ? result.fields : {})) {
          const truth = sheet.fields[field];
          const isRight = bare(value) === bare(truth);
          tally[truth === null ? 'absent' : 'present']++;
          if (truth === null) tally.guessed += Number(!isRight);
          else if (isRight) [tally.right, tally.doubted] = [tally.right + 1, tally.doubted + Math.sign(flags.length)];
          else tally[value === null ? 'missed' : flags.length > 0 ? 'flagged' : 'silent']++;
          if (!isRight || (truth !== null && flags.length > 0))
            console.log(`${name}, ${field}: ${JSON.stringify([truth, value, ...flags.map(({ message }) => message)])}`);
        }
      }
      const { present, right, doubted, missed, flagged, silent, absent, guessed } = tally;
      console.log(
        `${form}: right ${percent(right, present)}, ${doubted} of them flagged; null ${missed}; wrong and flagged ${flagged}; ` +
          `wrong in silence ${silent}; absent or blank, and given a value ${percent(guessed, absent)}`,
      );
    }
  });
}

/** A value that is not printed counts as right within 2 on its scale of 100. */
export function reportCharts(sample: Sample): Promise<void> {
  return withTrial(sample, async (trial) => {
    for (const isLabelled of [true, false]) {
      const tally = { values: 0, right: 0, whole: 0, doubted: 0, silent: 0 };
      for (let seed = sample.seed; seed < sample.seed + sample.count; seed++) {
        const [kind, random] = [CHART_KINDS[seed % CHART_KINDS.length], seeded(seed)];
        const [sheet, name] = [makeChart(kind, isLabelled, random), `${seed}-${kind}-${isLabelled}.png`];
        const result = await trial(sheet, name, { task: 'chart' }, random);
        const { rows = [], flags = [] } = (result.task === 'chart' && result.pages[0].charts.at(0)) || {};
        const columns = rows.at(0)?.map((_, x) => rows.map((row) => row[x])) ?? [];
        const marks = sheet.rows.flatMap(([label, ...values]) => {
          const read = [...rows, ...columns].find(([first]) => first === label)?.slice(1);
          return values.map((value, at) => Math.abs(parseFloat(read?.[at] ?? '') - value) <= (isLabelled ? 0 : 2));
        });
        const isWhole = marks.every(Boolean);
        tally.values += marks.length;
        tally.right += marks.filter(Boolean).length;
        tally.whole += Number(isWhole);
        if (isWhole === flags.length > 0) tally[isWhole ? 'doubted' : 'silent']++;
        if (!isWhole || (isLabelled && flags.length > 0)) console.log(name, JSON.stringify([sheet.rows, rows, flags]));
      }
      console.log(
        `${isLabelled ? 'With' : 'Without'} printed values: right ${percent(tally.right, tally.values)}; ` +
          `whole charts ${tally.whole} of ${sample.count}, ${tally.doubted} of them flagged; wrong in silence ${tally.silent}`,
      );
    }
  });
}
