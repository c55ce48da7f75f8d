import { setTimeout } from 'node:timers/promises';
import { cancelled, causeOf, Failure, hasCode } from '../api/failure';
import type { ModelOptions, ReadOptions } from '../api/options';
import type { PageStats } from '../core/page';
import { UNMONITORED, type Monitor } from '../api/progress';
import type { Raster } from '../image/raster';
import type { ModelTask, Reply } from '../api/task';
import type { OpenPage, PageInput } from '../models/pageModel';
import { obtainModel } from '../models/store/store';
import type { Turn } from './jobQueue';
import type { Child } from '../workers/child';
import type { Launching } from '../workers/children';
import type { Diagnosis, LoadRequest, ModelService } from '../workers/modelProcess';

const CANCEL_CHECK_MS = 100;

interface Held {
  key: string;
  device: ModelOptions['device'];
  isLogged?: true;
}

/** The model's process: which model it holds, on which device, and its open pages. */
export class ModelHost {
  device: PageStats['device'] = 'cpu';
  readonly #child: Child<ModelService>;
  readonly #launching: Launching;
  #loaded: Held | undefined;
  /** After one, `auto` stays on the CPU. */
  #gpuFaults = 0;
  #pages = 0;
  #stops = 0;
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
    this.#stops++;
    this.#child.stop();
  }

  /** Waits for a place, then fetches, builds and loads the model. With `alone`, no other page is in it meanwhile. */
  async prepare(options: ModelOptions, turn: Turn, monitor: Monitor, alone = false): Promise<void> {
    const { model, precision, threads, device, server, serverKey, serverConcurrency } = options;
    const place = server ? [server, serverKey, serverConcurrency] : [precision, threads, device];
    await turn.enterModel(JSON.stringify([model, place, alone && this.#pages++]));
    // One page fetches the model, and tells of it.
    while (this.#preparing) {
      await Promise.race([this.#preparing, setTimeout(CANCEL_CHECK_MS)]);
      monitor.signal.throwIfAborted();
    }
    return this.#startPreparing(options, monitor);
  }

  /** Loads a model that is on this machine, while the first page is analysed. A fault shows when a page needs the model. */
  warmUp(options: ModelOptions, monitor: Monitor): void {
    if (this.isLoaded || this.#preparing || options.server) return;
    void this.#startPreparing({ ...options, hub: { offline: true } }, monitor);
  }

  #startPreparing(options: ModelOptions, monitor: Monitor): Promise<void> {
    const work = options.server ? this.#connect(options, monitor) : this.#fetchAndLoad(options, monitor);
    const preparing = work.finally(() => (this.#preparing = undefined));
    this.#preparing = preparing.catch(() => {});
    return preparing;
  }

  async #connect({ model, server, serverKey, serverConcurrency, hub }: ModelOptions, monitor: Monitor): Promise<void> {
    const request = { model, server, serverKey, serverConcurrency, hub };
    this.#hold(request, 'cpu');
    this.device = 'server';
    await this.#child.call('connect', request, monitor).catch(failSetup);
  }

  async #fetchAndLoad({ model, hub, precision, threads, device }: ModelOptions, monitor: Monitor): Promise<void> {
    const stops = this.#stops;
    const request = {
      model,
      paths: await obtainModel(model, hub, monitor, precision).catch(failSetup),
      precision,
      threads,
    };
    // A process that started now would outlive its pipeline.
    if (stops !== this.#stops) throw cancelled();
    const load = (): Promise<void> =>
      this.#load({ ...request, device: device === 'auto' && this.#gpuFaults > 0 ? 'cpu' : device }, monitor);
    const losses = (): number => this.#child.crashes + this.#child.hangs;
    const before = losses();
    await load().catch((error: unknown) => {
      // A driver may hang or crash the process while it is tried.
      if (device !== 'auto' || losses() === before) return failSetup(error);
      this.#giveUpGpu(error);
      return load().catch(failSetup);
    });
  }

  async diagnose(options: ModelOptions, turn: Turn, monitor: Monitor): Promise<Diagnosis> {
    await this.prepare(options, turn, monitor, true);
    return this.#child.call('diagnose', undefined, monitor);
  }

  /** After `prepare`. */
  async open(page: PageInput, options: ReadOptions, monitor: Monitor): Promise<OpenPage> {
    const [id, guarded] = [this.#pages++, this.#gpuGuard()];
    const close = (): void => {
      if (this.#child.isRunning) this.#child.call('close', id, UNMONITORED).catch(() => {});
    };
    const opened = await guarded(this.#child.call('open', { id, page, options }, monitor)).catch((error: unknown) => {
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

  /** After `prepare`. The model's card lists its tasks. */
  perform(modelTask: ModelTask, pictures: readonly Raster[], options: ReadOptions, monitor: Monitor): Promise<Reply> {
    return this.#gpuGuard()(this.#child.call('perform', { modelTask, pictures, options }, monitor));
  }

  /** At `auto`, a call that fails on the GPU is the last one there. */
  #gpuGuard(): <T>(call: Promise<T>) => Promise<T> {
    const mayFallBack = this.device === 'gpu' && this.#loaded?.device === 'auto';
    return (call) =>
      call.catch((error: unknown) => {
        if (mayFallBack && !hasCode(error, 'cancelled', 'usage')) this.#giveUpGpu(error);
        throw error;
      });
  }

  /** A process that holds another model is stopped. */
  #hold(request: object, device: ModelOptions['device']): Held {
    const key = JSON.stringify(request);
    if (this.#loaded?.key !== key || !this.#child.isRunning) {
      this.#child.stop();
      this.#loaded = { key, device };
    }
    return this.#loaded;
  }

  /** There is little to do unless the options changed, or the process crashed. */
  async #load(request: LoadRequest, monitor: Monitor): Promise<void> {
    const loaded = this.#hold(request, request.device);
    const { device, notes, warning } = await this.#child.call('load', request, monitor);
    this.device = device;
    if (loaded.isLogged) return;
    const { log, warn = log } = this.#launching;
    for (const note of notes) log(note);
    if (warning) warn(warning);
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
