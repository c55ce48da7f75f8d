// Runs Translate and Ask on parsed text, with a chat model.
import type { ChatOptions } from '../../api/chat';
import type { Monitor } from '../../api/progress';
import type { AskResult, Findings, TaskFlag, TaskSource } from '../../api/taskResult';
import type { Page } from '../../core/page';
import { writeDocument } from '../../markdown/documentWriter';
import type { ChatModel } from '../../models/remote/chatModel';
import { cardOf } from '../../models/store/identify';
import { ModelLack } from '../../pipeline/modelLack';
import type { Job, Pipeline } from '../../pipeline/pipeline';
import { Failure } from '../../util/failure';
import { answerFrom } from './ask';
import { checkAnswer, type ParsedFile } from './checkAnswer';
import { doubtOnModel } from './roundTrip';
import { withinContext } from './speaker';
import { translatePages } from './translate';

export type ChatPipeline = Pick<Pipeline, 'parse' | 'printedPage'>;

/** `failures` has a line for each page that could not be read. */
export type ReadFile = ParsedFile & { failures: string[] };

export class ChatTasks {
  readonly #pipeline: ChatPipeline;
  readonly #job: Omit<Job, 'path'>;
  readonly #chat: ChatOptions;
  readonly #notices: Set<string>;
  /** The outcome of the test of each language, which all files share. */
  readonly #doubts = new Map<string, TaskFlag | undefined>();
  #model: Promise<ChatModel> | undefined;

  constructor(pipeline: ChatPipeline, job: Omit<Job, 'path'>, chat: ChatOptions, notices: Set<string>) {
    this.#pipeline = pipeline;
    this.#job = job;
    this.#chat = chat;
    this.#notices = notices;
  }

  /** Parses a file. The server is reached first, so that a wrong address costs no parse. */
  async read({ path, name, problem }: TaskSource): Promise<ReadFile> {
    if (problem) throw new Failure('input', problem);
    const { options } = this.#job;
    const server = (await this.#connect()).leavesPageServer ? options.server : '';
    const job = { ...this.#job, path, options: { ...options, server } };
    const pages: Page[] = [];
    const failures: string[] = [];
    try {
      for await (const { page, notice } of this.#pipeline.parse(job)) {
        if (notice) this.#notices.add(notice);
        if (page.failure) failures.push(`page ${page.number}: ${page.failure}`);
        else pages.push(page);
      }
    } catch (error) {
      if (!(error instanceof ModelLack) || pages.length === 0) throw error;
      failures.push(error.message);
    }
    if (pages.length === 0) throw new Failure('input', failures[0]);
    return { name, pages, failures, printedPage: (number) => this.#pipeline.printedPage(job, number) };
  }

  async translate({ pages }: ParsedFile, language: string): Promise<Findings> {
    const { signal, onProgress } = this.#job;
    const indexes = new Map<number | undefined, number>(pages.map(({ number }, index) => [number, index]));
    const reportOn = (number?: number): Monitor['report'] => {
      const page = { number: number!, index: indexes.get(number)!, count: pages.length };
      return (step) => onProgress({ step, page });
    };
    const translated = await withinContext(await this.#connect(), signal, reportOn, async (speaker) => {
      if (!this.#doubts.has(language))
        this.#doubts.set(language, await doubtOnModel(language, speaker, pages[0].number));
      return translatePages(pages, language, speaker);
    });
    const doubt = this.#doubts.get(language);
    const flagged = translated.map((page) =>
      doubt && page.markdown !== '' ? { ...page, flags: [doubt, ...page.flags] } : page,
    );
    return { task: 'translate', language, pages: flagged };
  }

  async ask(files: readonly ParsedFile[], question: string): Promise<Pick<AskResult, 'markdown' | 'quotes' | 'flags'>> {
    const texts = files.map(({ name, pages }) => ({
      name: files.length > 1 ? name : undefined,
      markdown: writeDocument(pages, { pageMarkers: false }).markdown,
    }));
    // With no text, a model would answer from what it knows, or make something up.
    if (texts.every(({ markdown }) => markdown.trim() === '')) throw new Failure('input', 'no text was found');
    const { signal, report } = this.#monitor;
    const reply = await withinContext(
      await this.#connect(),
      signal,
      () => report,
      (speaker) => answerFrom(texts, question, speaker),
    );
    return checkAnswer(reply, question, files);
  }

  get #monitor(): Monitor {
    return { signal: this.#job.signal, report: (step) => this.#job.onProgress({ step }) };
  }

  #connect(): Promise<ChatModel> {
    const { options } = this.#job;
    // This is imported late, so that the other tasks start without an HTTP client.
    return (this.#model ??= import('../../models/remote/chatModel').then(({ openChatModel }) =>
      openChatModel(this.#chat, options, cardOf(options.model).name, this.#monitor),
    ));
  }
}
