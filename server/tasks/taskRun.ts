import { causeOf, Failure, hasCode, stopsAll } from '../util/failure';
import { DEFAULT_CHAT, goesToChat, isChatTask } from '../api/chat';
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
import { ChatTasks, type ChatPipeline, type ReadFile } from './chat/chatTasks';
import { FieldFinder } from './fields/byLabels';
import { askForFields, reconciled } from './fields/byModel';
import { pageTextOf } from './pageText';
import type { TaskPlan } from './plan';
import { answer, translate } from './prose';
import type { NamedPage, RunModel, TaskPage } from './taskPage';
import { spotByModel, spotLines } from './spot';

/** A page model sees all pages of a question at once. */
const MAX_ASKED_PAGES = 8;
const OR_CHAT = ", or give a chat model's server with --chat-server";

type TaskPipeline = Pick<Pipeline, 'pagesOf' | 'study' | 'perform'> & ChatPipeline;

export interface TaskObserver {
  onStart?: (sources: readonly TaskSource[], finished: number) => void;
  onResult?: (sources: readonly TaskSource[], result: TaskResult) => void;
  onFailure?: (sources: readonly TaskSource[], error: unknown) => void;
}

export interface TaskOutcome {
  results: TaskResult[];
  /** This many results were read, or failed for a cause of their own. The rest say that they were not read. */
  finished: number;
  stoppedBy?: Failure;
}

/** Ends a file's first try, when a model that the task can do without is not to be had. */
class ModelSkipped extends Error {}

/** Runs one task on any number of files. */
export class TaskRun {
  /** These tell the user what is missing from the set-up. */
  readonly notices = new Set<string>();
  readonly #pipeline: TaskPipeline;
  readonly #task: Task;
  readonly #job: Omit<Job, 'path'>;
  /** It is there if a chat model does the task. */
  readonly #chat: ChatTasks | undefined;
  #usesModel: boolean;
  /** The task can do without the model, and so neither downloads it nor fails for want of it. */
  readonly #isModelOptional: boolean;
  #pageInHand: Progress['page'];

  /** It refuses what can't be done, before any file is opened or any model is fetched. */
  constructor(pipeline: TaskPipeline, task: Task, job: Omit<Job, 'path'>, chat = DEFAULT_CHAT) {
    const card = cardOf(job.options.model);
    if (goesToChat(task.task, card.tasks, job.options.server, chat))
      this.#chat = new ChatTasks(pipeline, job, chat, this.notices);
    const refusal = !this.#chat && taskRefusal(card, task.task);
    if (refusal) throw new Failure('usage', refusal + (isChatTask(task.task) ? OR_CHAT : ''));
    const problem = task.task === 'fields' && fieldProblem(task.names);
    if (problem) throw new Failure('usage', problem);
    this.#pipeline = pipeline;
    this.#task = task;
    this.#job = { ...job, onProgress: ({ step }) => job.onProgress({ step, page: this.#pageInHand }) };
    this.#usesModel = needsModel(task.task) || (card.tasks.includes(task.task) && job.options.effort !== 'fast');
    this.#isModelOptional = this.#usesModel && !needsModel(task.task) && job.options.effort !== 'thorough';
  }

  /** A question takes any number of sources, and the other tasks one. It throws where a file can't be opened. */
  async on(sources: readonly TaskSource[]): Promise<TaskResult> {
    const task = this.#task;
    if (task.task === 'ask') return this.#ask(sources, task.question);
    if (task.task === 'translate' && this.#chat) {
      const file = await this.#chat.read(sources[0]);
      return {
        ...this.#head(sources[0]),
        ...(await this.#chat.translate(file, task.language)),
        failures: file.failures,
      };
    }
    const failures: string[] = [];
    const pages = this.#loadPages(sources[0], await this.#pageNumbersOf(sources[0]), failures);
    try {
      return { ...this.#head(sources[0]), ...(await this.#find(task, pages)), failures };
    } catch (error) {
      if (!(error instanceof ModelSkipped)) throw error;
      this.#usesModel = false;
      this.notices.add(error.message);
      return this.on(sources);
    }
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

  /** Makes the result of a file that could not be read. */
  async #failed(source: TaskSource, cause: string): Promise<TaskResult> {
    const findings = await this.#find(this.#task as FileTask, []);
    // The fields were not looked for, so none is flagged as missing.
    if (findings.task === 'fields') for (const field of Object.values(findings.fields)) field.flags = [];
    return { ...this.#head(source), ...findings, failures: [cause] };
  }

  #head({ name }: TaskSource): { version: typeof TASK_VERSION; task: TaskName; source: string } {
    return { version: TASK_VERSION, task: this.#task.task, source: name };
  }

  readonly #perform: RunModel = async (modelTask, pictures) => {
    if (!this.#isModelOptional) return this.#pipeline.perform(this.#job, modelTask, pictures);
    const { options } = this.#job;
    const job = { ...this.#job, options: options.server ? options : { ...options, hub: { offline: true } } };
    return this.#pipeline.perform(job, modelTask, pictures).catch((error: unknown) => {
      if (!hasCode(error, 'setup', 'licence')) throw error;
      const cause = causeOf(error).replace(/, and Pagefork is offline.*/, '');
      throw new ModelSkipped(`The task was done without the page model: ${cause}.`);
    });
  };

  async #find(task: FileTask, pages: TaskPages): Promise<Findings> {
    const perform = this.#perform;
    switch (task.task) {
      case 'spot':
        return {
          task: 'spot',
          pages: await onEach(pages, async (page) => ({
            lines: this.#usesModel && !this.#isExact(page) ? await spotByModel(page, perform) : spotLines(page),
          })),
        };
      case 'chart':
        return {
          task: 'chart',
          pages: await onEach(pages, async (page) => ({ charts: await readCharts(page, perform, task.box) })),
        };
      case 'translate':
        return { ...task, pages: await onEach(pages, (page) => translate(page, task.language, perform)) };
      case 'fields':
        return { task: 'fields', fields: await this.#fields(task.names, pages) };
    }
  }

  /** A model could only add errors to a PDF's text layer. */
  #isExact({ lines }: TaskPage): boolean {
    const isTextLayer = lines.every(({ words }) => words.every(({ source }) => source === 'text-layer'));
    return isTextLayer && this.#job.options.effort !== 'thorough';
  }

  async #fields(names: readonly string[], pages: TaskPages): Promise<Record<string, FieldResult>> {
    const finder = new FieldFinder(names);
    const byModel = new Map<string, FieldResult>();
    for await (const page of pages) {
      finder.add(page);
      // A value that is not on its page may be a guess at what a later page has.
      const open = names.filter((name) => !byModel.get(name)?.box);
      if (!this.#usesModel || open.length === 0 || page.lines.length === 0) continue;
      for (const [name, field] of await askForFields(page, open, this.#perform))
        if (field.box || !byModel.has(name)) byModel.set(name, field);
    }
    return Object.fromEntries(
      names.map((name) => [labelsOf(name)[0], reconciled(byModel.get(name), finder.field(name))]),
    );
  }

  async #ask(sources: readonly TaskSource[], question: string): Promise<TaskResult> {
    const head = { version: TASK_VERSION, task: 'ask', question, sources: sources.map(({ name }) => name) } as const;
    if (this.#chat) {
      const files: ReadFile[] = [];
      for (const source of sources) files.push(await this.#chat.read(source).catch(naming(source, sources)));
      const failures = files.flatMap((file) => file.failures.map((failure) => `${file.name}: ${failure}`));
      return { ...head, ...(await this.#chat.ask(files, question)), failures };
    }
    const numbers: number[][] = [];
    for (const source of sources) numbers.push(await this.#pageNumbersOf(source).catch(naming(source, sources)));
    const count = numbers.flat().length;
    if (count > MAX_ASKED_PAGES)
      throw new Failure('usage', `a question takes up to ${MAX_ASKED_PAGES} pages, and these are ${count}`);
    const pages: NamedPage[] = [];
    const failures: string[] = [];
    for (const [at, source] of sources.entries()) {
      const ofSource: string[] = [];
      const read = await onEach(this.#loadPages(source, numbers[at], ofSource), (page) => page).catch(
        naming(source, sources),
      );
      pages.push(...read.map((page) => ({ ...page, source: source.name })));
      failures.push(...ofSource.map((failure) => `${source.name}: ${failure}`));
    }
    this.#pageInHand = undefined;
    return { ...head, ...(await answer(pages, question, this.#perform)), failures };
  }

  async #pageNumbersOf({ path, problem }: TaskSource): Promise<number[]> {
    if (problem) throw new Failure('input', problem);
    this.#pageInHand = undefined;
    return this.#pipeline.pagesOf({ ...this.#job, path });
  }

  /** A page that can't be read adds a line to `failures`. */
  async *#loadPages({ path }: TaskSource, numbers: readonly number[], failures: string[]): AsyncGenerator<TaskPage> {
    for (const [index, number] of numbers.entries()) {
      this.#pageInHand = { number, index, count: numbers.length };
      const page = await this.#loadPage(path, number, failures).catch((error: unknown) => {
        if (numbers.length === 1 || stopsAll(error)) throw error;
        failures.push(`page ${number}: ${causeOf(error)}`);
      });
      if (page) yield page;
    }
  }

  #loadPage(path: string, number: number, failures: string[]): Promise<TaskPage> {
    const mayReadLines = !this.#usesModel && this.#job.options.effort !== 'fast';
    return this.#pipeline.study({ ...this.#job, path }, number, async (studied, model) => {
      const { width, height, analysis, raster, lostPicture, whyNoOcr, isEncrypted } = studied;
      // Nothing of an encrypted file may be cached, and the pictures that the model gets later don't say which file they are from.
      if (isEncrypted) this.#job.options = { ...this.#job.options, cache: false };
      if (lostPicture && analysis.blocks.length === 0) throw new Failure('input', lostPicture);
      if (lostPicture) failures.push(`page ${number}: ${lostPicture}`);
      const outcome = this.#usesModel || mayReadLines ? 'is read by the model alone' : 'is not read';
      if (whyNoOcr) this.notices.add(`There is no line reader (${whyNoOcr}), so text in pixels ${outcome}.`);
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
type TaskPages = AsyncIterable<TaskPage> | TaskPage[];

async function onEach<T>(pages: TaskPages, work: (page: TaskPage) => T | Promise<T>): Promise<PageWith<T>[]> {
  const results: PageWith<T>[] = [];
  for await (const page of pages)
    results.push({ number: page.number, width: page.width, height: page.height, ...(await work(page)) });
  return results;
}

/** Returns a handler that adds the file's name to an error, if there are several files. */
function naming({ name }: TaskSource, sources: readonly TaskSource[]): (error: unknown) => never {
  return (error) => {
    if (sources.length === 1 || stopsAll(error)) throw error;
    throw new Failure(error instanceof Failure ? error.code : 'input', `${name}: ${causeOf(error)}`);
  };
}
