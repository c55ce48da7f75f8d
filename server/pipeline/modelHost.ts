import { setTimeout } from 'node:timers/promises';
import { causeOf, Failure, hasCode } from '../document/failure';
import type { ModelOptions, ReadOptions } from '../document/options';
import type { PageStats } from '../document/page';
import type { Watch } from '../document/progress';
import type { OpenPage, PageInput } from '../models/pageModel';
import { obtainModel } from '../models/store/store';
import type { Turn } from './jobQueue';
import type { Child } from './processes/child';
import type { Launching } from './processes/children';
import type { Diagnosis, LoadRequest, ModelService } from './processes/modelProcess';

const CANCEL_CHECK_MS = 100;
const UNWATCHED: Watch = { signal: new AbortController().signal, report: () => {} };

/** The model's process: which model it holds, on which device, and its open pages. */
export class ModelHost {
  device: PageStats['device'] = 'cpu';
  readonly #child: Child<ModelService>;
  readonly #launching: Launching;
  #loaded: { key: string; device: ModelOptions['device']; isLogged?: true } | undefined;
  /** After one, `auto` stays on the CPU. */
  #gpuFaults = 0;
  #pages = 0;
  #preparing: Promise<void> | undefined;

  constructor(child: Child<ModelService>, launching: Launching) {
    this.#child = child;
    this.#launching = launching;
  }

  get isLoaded(): boolean {
    return this.#child.isRunning;
  }

  /** It rises with each fault after which a page is worth another try. */
  get faults(): number {
    return this.#child.crashes + this.#gpuFaults;
  }

  stop(): void {
    this.#child.stop();
  }

  /** Waits for a place, then fetches, builds and loads the model. With `alone`, no other page is in it meanwhile. */
  async prepare(options: ModelOptions, turn: Turn, watch: Watch, alone = false): Promise<void> {
    const { model, precision, threads, device } = options;
    await turn.enterModel(JSON.stringify([model, precision, threads, device, alone && this.#pages++]));
    // One page fetches the model, and tells of it.
    while (this.#preparing) {
      await Promise.race([this.#preparing, setTimeout(CANCEL_CHECK_MS)]);
      watch.signal.throwIfAborted();
    }
    const preparing = this.#fetchAndLoad(options, watch).finally(() => (this.#preparing = undefined));
    this.#preparing = preparing.catch(() => {});
    return preparing;
  }

  async #fetchAndLoad({ model, hub, precision, threads, device }: ModelOptions, watch: Watch): Promise<void> {
    const request = { paths: await obtainModel(model, hub, watch).catch(failSetup), precision, threads };
    const load = (): Promise<void> =>
      this.#load({ ...request, device: device === 'auto' && this.#gpuFaults > 0 ? 'cpu' : device }, watch);
    const losses = (): number => this.#child.crashes + this.#child.hangs;
    const before = losses();
    await load().catch((error: unknown) => {
      // A driver may hang or crash the process while it is tried.
      if (device !== 'auto' || losses() === before) return failSetup(error);
      this.#giveUpGpu(error);
      return load().catch(failSetup);
    });
  }

  async diagnose(options: ModelOptions, turn: Turn, watch: Watch): Promise<Diagnosis> {
    await this.prepare(options, turn, watch, true);
    return this.#child.call('diagnose', undefined, watch);
  }

  /** After `prepare`. */
  async open(page: PageInput, options: ReadOptions, watch: Watch): Promise<OpenPage> {
    const [id, mayFallBack] = [this.#pages++, this.device === 'gpu' && this.#loaded?.device === 'auto'];
    const guarded = <T>(call: Promise<T>): Promise<T> =>
      call.catch((error: unknown) => {
        if (mayFallBack && !hasCode(error, 'cancelled')) this.#giveUpGpu(error);
        throw error;
      });
    const close = (): void => {
      if (this.#child.isRunning) this.#child.call('close', id, UNWATCHED).catch(() => {});
    };
    const opened = await guarded(this.#child.call('open', { id, page, options }, watch)).catch((error: unknown) => {
      close();
      throw error;
    });
    return {
      ...opened,
      close,
      read: (own) => guarded(this.#child.call('read', id, own)),
      readBoxes: (boxes, own) => guarded(this.#child.call('readBoxes', { id, boxes }, own)),
    };
  }

  /** There is little to do unless the options changed, or the process crashed. */
  async #load(request: LoadRequest, watch: Watch): Promise<void> {
    const key = JSON.stringify(request);
    if (this.#loaded?.key !== key || !this.#child.isRunning) {
      this.#child.stop();
      this.#loaded = { key, device: request.device };
    }
    const loaded = this.#loaded;
    const { device, notes } = await this.#child.call('load', request, watch);
    this.device = device;
    if (!loaded.isLogged) for (const note of notes) this.#launching.log(note);
    loaded.isLogged = true;
  }

  #giveUpGpu(error: unknown): void {
    const { log, warn = log } = this.#launching;
    if (this.#gpuFaults++ === 0) warn(`From here on, only the CPU is used: ${causeOf(error)}`);
  }
}

function failSetup(error: unknown): never {
  throw error instanceof Failure ? error : new Failure('setup', `the model could not be prepared: ${causeOf(error)}`);
}
