// The input processes of a pipeline. One does everything, and spare ones share the digital pages of long jobs.
import type { Monitor } from '../api/progress';
import { sum } from '../util/collections';
import type { Child } from '../workers/child';
import type { AnalysedPage, AnalysisRequest, InputService } from '../workers/inputProcess';
import { unpackGlyphs } from '../workers/packedGlyphs';

/** Each takes about 300 MB. */
export const MAX_RENDERERS = 3;
/** A new process starts cold, so it pays only if at least this many pages are left for each. */
export const PAGES_A_RENDERER = 24;

/** What the stages of a page ask of an input process. */
export interface Renderer {
  analyse(request: AnalysisRequest, monitor: Monitor): Promise<AnalysedPage[]>;
  crop(request: Parameters<InputService['crop']>[0], monitor: Monitor): Promise<Uint8Array[]>;
}

export interface Demand {
  /** The pages that are still to be started. */
  pages: number;
  /** How many processes may work at once. */
  most: number;
}

export class Renderers {
  /** Only this one loads the OCR engine, which takes all the cores and as much memory again. */
  readonly main: Child<InputService>;
  /** The main one comes first. A process starts at its first call. */
  readonly #all: { child: Child<InputService>; calls: number }[];
  readonly #demand: () => Demand;
  #isDigital = false;

  constructor(create: () => Child<InputService>, demand: () => Demand) {
    this.#all = Array.from({ length: MAX_RENDERERS }, () => ({ child: create(), calls: 0 }));
    this.main = this.#all[0].child;
    this.#demand = demand;
  }

  /** How many pages may be analysed at once. Spare processes work only while the pages that come are digital. */
  get count(): number {
    const { pages, most } = this.#demand();
    const running = this.#all.findLastIndex(({ child }) => child.isRunning) + 1;
    const worthwhile = Math.max(1, running, Math.floor(pages / PAGES_A_RENDERER));
    return this.#isDigital ? Math.min(worthwhile, most, MAX_RENDERERS) : 1;
  }

  get crashes(): number {
    return sum(this.#all, ({ child }) => child.crashes);
  }

  /** `place` counts from 0, and is below `count`. */
  at(place: number): Renderer {
    return {
      analyse: async (asked, monitor) => {
        const request = { ...asked, packsGlyphs: true };
        const spare = place > 0 && (await this.#use(place, (child) => child.call('analyseDigital', request, monitor)));
        const slices = spare || (await this.main.call('analyse', request, monitor));
        this.#isDigital = slices.every(({ analysis }) => analysis.sort === 'digital');
        return slices.map(({ packedGlyphs, ...slice }) => {
          if (packedGlyphs) unpackGlyphs(packedGlyphs);
          return slice;
        });
      },
      // The process that analysed the page still has it parsed, unless it has ended since.
      crop: (request, monitor) =>
        this.#use(this.#all[place].child.isRunning ? place : 0, (child) => child.call('crop', request, monitor)),
    };
  }

  /** Ends the idle spare processes, but for those among the first `kept`. */
  trim(kept: number): void {
    for (const { child, calls } of this.#all.slice(Math.max(1, kept))) if (calls === 0) child.stop();
  }

  stop(): void {
    for (const { child } of this.#all) child.stop();
  }

  async #use<T>(place: number, work: (child: Child<InputService>) => Promise<T>): Promise<T> {
    const renderer = this.#all[place];
    renderer.calls++;
    try {
      return await work(renderer.child);
    } finally {
      renderer.calls--;
      this.trim(this.#demand().most);
    }
  }
}
