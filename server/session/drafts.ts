import type { Page, PageDraft } from '../core/page';
import { isInRanges } from '../api/pageRanges';
import type { Progress } from '../api/progress';
import type { PageView } from '../api/view';
import type { Job, Pipeline } from '../pipeline/pipeline';
import type { Viewer } from '../pipeline/viewer';

/** A later stage's draft is never replaced by an earlier one's that arrives late. */
const STAGES = ['quickPreview', 'analysis', 'reading'] as const;

type Stage = (typeof STAGES)[number];

/** The pages of a running parse that are not in the Markdown yet. Those in view are drafted ahead of the parse. */
export class Drafts {
  readonly #pages = new Map<number, { view: PageView; stage: Stage }>();
  readonly #requested = { quickPreview: new Set<number>(), analysis: new Set<number>() };
  readonly #isBusy = { quickPreview: false, analysis: false };
  readonly #needOcr = new Set<number>();
  readonly #tools: { pipeline: Pipeline; viewer: Viewer };
  readonly #job: Job;
  readonly #inView: () => number[];
  readonly #onChange: () => void;
  progress: Progress = { step: { stage: 'render' } };

  /** `inView` gives the pages on screen that have nothing stored. The job's signal must fire when the job ends. */
  constructor(tools: { pipeline: Pipeline; viewer: Viewer }, job: Job, inView: () => number[], onChange: () => void) {
    this.#tools = tools;
    this.#job = job;
    this.#inView = inView;
    this.#onChange = onChange;
  }

  get views(): PageView[] {
    return [...this.#pages.values()].map(({ view }) => view);
  }

  set(draft: PageDraft, stage: Stage = 'reading'): void {
    const old = this.#pages.get(draft.number);
    if (old && STAGES.indexOf(old.stage) > STAGES.indexOf(stage)) return;
    this.#pages.set(draft.number, { view: { ...draft, isDraft: true }, stage });
    this.#onChange();
  }

  finish({ number, width, height, regions }: Page): void {
    this.set({ number, width, height, regions: regions.map((region) => ({ ...region, state: 'read' })) });
  }

  forget(isStored: (page: number) => boolean): void {
    for (const number of this.#pages.keys()) if (isStored(number)) this.#pages.delete(number);
  }

  /** Starts whichever drafts the view lacks. */
  lookAhead(): void {
    const { path, options, signal } = this.#job;
    const { pipeline, viewer } = this.#tools;
    const wanted = this.#inView().filter((page) => isInRanges(options.pages, page));
    this.#start(
      'quickPreview',
      wanted.filter((page) => !this.#pages.has(page)),
      async (page) => {
        const { draft, needsPixels } = await viewer.quickPreview({ path, password: options.password, page }, signal);
        if (needsPixels) this.#needOcr.add(page);
        return draft;
      },
    );
    // The renderer is free while the model is fetched or at work. Otherwise the parse gets to these pages as soon.
    const { step, page: current } = this.progress;
    if (step.stage === 'render' || step.stage === 'analysis') return;
    const lacksText = (page: number): boolean =>
      this.#needOcr.has(page) && this.#pages.get(page)?.stage === 'quickPreview' && page !== current?.number;
    this.#start('analysis', wanted.filter(lacksText), (page) =>
      pipeline.draft({ ...this.#job, onProgress: () => {} }, page),
    );
  }

  #start(stage: 'quickPreview' | 'analysis', pages: number[], make: (page: number) => Promise<PageDraft>): void {
    const page = pages.find((number) => !this.#requested[stage].has(number));
    if (page === undefined || this.#isBusy[stage] || this.#job.signal.aborted) return;
    this.#requested[stage].add(page);
    this.#isBusy[stage] = true;
    void make(page)
      // A page that can't be drafted is reported by the parse itself.
      .then(
        (draft) => this.set(draft, stage),
        () => {},
      )
      .finally(() => {
        this.#isBusy[stage] = false;
        this.lookAhead();
      });
  }
}
