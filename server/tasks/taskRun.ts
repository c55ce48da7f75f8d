import { causeOf, Failure, hasCode, stopsAll } from '../api/failure';
import { needsModel, taskRefusal } from '../api/modelCards';
import type { Progress } from '../api/progress';
import type { TaskName } from '../api/task';
import {
  TASK_VERSION,
  type FieldResult,
  type Findings,
  type PageWith,
  type Task,
  type TaskResult,
  type TaskSource,
} from '../api/taskResult';
import { fieldProblem, labelsOf } from '../api/fieldNames';
import { cardOf } from '../models/store/identify';
import type { Job, Pipeline } from '../pipeline/pipeline';
import { readCharts } from './chart';
import { FieldFinder } from './fields/byLabels';
import { askForFields, reconciled } from './fields/byModel';
import { pageTextOf } from './pageText';
import type { TaskPlan } from './plan';
import { answer, translate } from './prose';
import type { Perform, Sheet } from './sheet';
import { spotByModel, spotLines } from './spot';

const MAX_ASKED_PAGES = 8;

type Tools = Pick<Pipeline, 'pagesOf' | 'study' | 'perform'>;

export interface TaskObserver {
  onStart?: (sources: readonly TaskSource[], finished: number) => void;
  onResult?: (sources: readonly TaskSource[], result: TaskResult) => void;
  onFailure?: (sources: readonly TaskSource[], error: unknown) => void;
}

export interface TaskOutcome {
  results: TaskResult[];
  /** How many of them were read, or failed for a cause of their own. */
  finished: number;
  stoppedBy?: Failure;
}

/** One task, for any number of files. */
export class TaskRun {
  /** What the user should know about the set-up. */
  readonly notices = new Set<string>();
  readonly #pipeline: Tools;
  readonly #task: Task;
  readonly #job: Omit<Job, 'path'>;
  readonly #usesModel: boolean;
  #page: Progress['page'];

  /** It refuses what can't be done, before any file is opened or any model is fetched. */
  constructor(pipeline: Tools, task: Task, job: Omit<Job, 'path'>) {
    const card = cardOf(job.options.model);
    const problem = taskRefusal(card, task.task) ?? (task.task === 'fields' && fieldProblem(task.names));
    if (problem) throw new Failure('usage', problem);
    this.#pipeline = pipeline;
    this.#task = task;
    this.#job = { ...job, onProgress: ({ step }) => job.onProgress({ step, page: this.#page }) };
    this.#usesModel = needsModel(task.task) || (card.tasks.includes(task.task) && job.options.effort !== 'fast');
  }

  /** A question takes any number of sources, and the other tasks one. It throws where a file can't be opened. */
  async on(sources: readonly TaskSource[]): Promise<TaskResult> {
    const [task, failures] = [this.#task, [] as string[]];
    if (task.task === 'ask') return this.#ask(sources, task.question);
    const findings = await this.#find(task, this.#sheets(sources[0], await this.#pagesOf(sources[0]), failures));
    return { ...this.#head(sources[0]), ...findings, failures };
  }

  /**
   * Gives a result for each file of a list, so that none is left out in silence. One that fails says why. After a fault
   * that stops all, such as a cancel, the files left say that they were not read, and that fault is `stoppedBy`.
   * It throws that fault where no file is finished.
   */
  async onAll({ isList, groups }: TaskPlan, observer: TaskObserver = {}): Promise<TaskOutcome> {
    const results: TaskResult[] = [];
    for (const [finished, sources] of groups.entries()) {
      observer.onStart?.(sources, finished);
      try {
        results.push(await this.on(sources));
        observer.onResult?.(sources, results[finished]);
      } catch (error) {
        if (!isList || (stopsAll(error) && finished === 0)) throw error;
        if (stopsAll(error)) {
          const cause = hasCode(error, 'cancelled') ? 'the run was cancelled' : causeOf(error);
          for (const [source] of groups.slice(finished)) results.push(await this.#failed(source, `not read: ${cause}`));
          return { results, finished, stoppedBy: error as Failure };
        }
        observer.onFailure?.(sources, error);
        results.push(await this.#failed(sources[0], causeOf(error)));
      }
    }
    return { results, finished: groups.length };
  }

  /** What stands for a file that could not be read. */
  async #failed(source: TaskSource, cause: string): Promise<TaskResult> {
    const findings = await this.#find(this.#task as FileTask, []);
    // No field is known to be missing.
    if (findings.task === 'fields') for (const field of Object.values(findings.fields)) field.flags = [];
    return { ...this.#head(source), ...findings, failures: [cause] };
  }

  #head({ name }: TaskSource): { version: typeof TASK_VERSION; task: TaskName; source: string } {
    return { version: TASK_VERSION, task: this.#task.task, source: name };
  }

  readonly #perform: Perform = (modelTask, pictures) => this.#pipeline.perform(this.#job, modelTask, pictures);

  async #find(task: FileTask, sheets: Sheets): Promise<Findings> {
    const perform = this.#perform;
    switch (task.task) {
      case 'spot':
        return {
          task: 'spot',
          pages: await onEach(sheets, async (sheet) => ({
            lines: this.#usesModel && !this.#isExact(sheet) ? await spotByModel(sheet, perform) : spotLines(sheet),
          })),
        };
      case 'chart':
        return {
          task: 'chart',
          pages: await onEach(sheets, async (sheet) => ({ charts: await readCharts(sheet, perform, task.box) })),
        };
      case 'translate':
        return { ...task, pages: await onEach(sheets, (sheet) => translate(sheet, task.language, perform)) };
      case 'fields':
        return { task: 'fields', fields: await this.#fields(task.names, sheets) };
    }
  }

  /** A model could only add slips to a PDF's own text. */
  #isExact({ lines }: Sheet): boolean {
    const isOwn = lines.every(({ words }) => words.every(({ source }) => source === 'text-layer'));
    return isOwn && this.#job.options.effort !== 'thorough';
  }

  async #fields(names: readonly string[], sheets: Sheets): Promise<Record<string, FieldResult>> {
    const [finder, byModel] = [new FieldFinder(names), new Map<string, FieldResult>()];
    for await (const sheet of sheets) {
      finder.add(sheet);
      // A value that is not on its page may be a guess at what a later page has.
      const open = names.filter((name) => !byModel.get(name)?.box);
      if (!this.#usesModel || open.length === 0 || sheet.lines.length === 0) continue;
      for (const [name, field] of await askForFields(sheet, open, this.#perform))
        if (field.box || !byModel.has(name)) byModel.set(name, field);
    }
    return Object.fromEntries(
      names.map((name) => [labelsOf(name)[0], reconciled(byModel.get(name), finder.field(name))]),
    );
  }

  async #ask(sources: readonly TaskSource[], question: string): Promise<TaskResult> {
    const pages: number[][] = [];
    for (const source of sources) pages.push(await this.#pagesOf(source).catch(naming(source, sources)));
    if (pages.flat().length > MAX_ASKED_PAGES)
      throw new Failure(
        'usage',
        `a question takes up to ${MAX_ASKED_PAGES} pages, and these are ${pages.flat().length}`,
      );
    const [sheets, failures] = [[] as (Sheet & { source: string })[], [] as string[]];
    for (const [at, source] of sources.entries()) {
      const own: string[] = [];
      const read = await onEach(this.#sheets(source, pages[at], own), (sheet) => sheet).catch(naming(source, sources));
      sheets.push(...read.map((sheet) => ({ ...sheet, source: source.name })));
      failures.push(...own.map((failure) => `${source.name}: ${failure}`));
    }
    this.#page = undefined;
    const head = { version: TASK_VERSION, task: 'ask', question, sources: sources.map(({ name }) => name) } as const;
    return { ...head, ...(await answer(sheets, question, this.#perform)), failures };
  }

  async #pagesOf({ path, problem }: TaskSource): Promise<number[]> {
    if (problem) throw new Failure('input', problem);
    this.#page = undefined;
    return this.#pipeline.pagesOf({ ...this.#job, path });
  }

  /** A page that can't be read adds a line to `failures`. */
  async *#sheets({ path }: TaskSource, numbers: readonly number[], failures: string[]): AsyncGenerator<Sheet> {
    for (const [index, number] of numbers.entries()) {
      this.#page = { number, index, count: numbers.length };
      const sheet = await this.#sheet(path, number, failures).catch((error: unknown) => {
        if (numbers.length === 1 || stopsAll(error)) throw error;
        failures.push(`page ${number}: ${causeOf(error)}`);
      });
      if (sheet) yield sheet;
    }
  }

  #sheet(path: string, number: number, failures: string[]): Promise<Sheet> {
    const mayReadLines = !this.#usesModel && this.#job.options.effort !== 'fast';
    return this.#pipeline.study({ ...this.#job, path }, number, async (page, model) => {
      const { width, height, analysis, raster, lostPicture, lackOfReader, isEncrypted } = page;
      // The pictures that the model gets later don't say which file they are from.
      if (isEncrypted) this.#job.options = { ...this.#job.options, cache: false };
      if (lostPicture && analysis.blocks.length === 0) throw new Failure('input', lostPicture);
      if (lostPicture) failures.push(`page ${number}: ${lostPicture}`);
      const fate = this.#usesModel || mayReadLines ? 'is read by the model alone' : 'is not read';
      if (lackOfReader) this.notices.add(`There is no line reader (${lackOfReader}), so text in pixels ${fate}.`);
      return {
        ...(await pageTextOf(number, analysis, mayReadLines ? model : undefined)),
        width,
        height,
        raster: raster!,
      };
    });
  }
}

type FileTask = Exclude<Task, { task: 'ask' }>;
type Sheets = AsyncIterable<Sheet> | Sheet[];

async function onEach<T>(sheets: Sheets, work: (sheet: Sheet) => T | Promise<T>): Promise<PageWith<T>[]> {
  const pages: PageWith<T>[] = [];
  for await (const sheet of sheets)
    pages.push({ number: sheet.number, width: sheet.width, height: sheet.height, ...(await work(sheet)) });
  return pages;
}

/** Says which of several files is at fault. */
function naming({ name }: TaskSource, sources: readonly TaskSource[]): (error: unknown) => never {
  return (error) => {
    if (sources.length === 1 || stopsAll(error)) throw error;
    throw new Failure(error instanceof Failure ? error.code : 'input', `${name}: ${causeOf(error)}`);
  };
}
