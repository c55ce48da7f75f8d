import { pick } from 'es-toolkit';
import { cancelled, causeOf, Failure, hasCode } from '../util/failure';
import type { ModelOptions, ReadOptions } from '../api/options';
import type { PageStats } from '../core/page';
import { UNMONITORED, type Monitor } from '../api/progress';
import type { Raster } from '../image/raster';
import type { ModelTask, Reply } from '../api/task';
import { noteGpuCrash } from '../models/loading/gpuCrashes';
import type { OpenPage, PageInput } from '../models/pageModel';
import type { ModelPaths } from '../models/store/catalogue';
import { obtainModel } from '../models/store/store';
import { unlessAborted } from '../util/unlessAborted';
import type { Permit } from './jobQueue';
import type { Child } from '../workers/child';
import type { Launching } from '../workers/children';
import type { Diagnosis, LoadRequest, ModelService } from '../workers/modelProcess';

/** The model process gets only these of a job's options, and so never a file's password. */
const READ_OPTIONS = ['decode', 'tolerance', 'diffusionThreshold', 'drafters', 'cache'] as const;

/** The model that the process holds. */
interface HeldModel {
  /** The request that loaded it, as JSON. */
  key: string;
  /** The device that was asked for. */
  device: ModelOptions['device'];
  /** Its notes and its warning have been passed on. */
  isLogged?: true;
  /** Its name or its folder, once it has loaded. */
  model?: string;
  /** Its files, once it has loaded on this machine. */
  paths?: ModelPaths;
}

/** Keeps the right model loaded in the model process, and falls back to the CPU when the GPU fails. */
export class ModelHost {
  device: PageStats['device'] = 'cpu';
  readonly #child: Child<ModelService>;
  readonly #launching: Launching;
  #loaded: HeldModel | undefined;
  /** After the first fault of the GPU, the device `auto` means the CPU. */
  #gpuFaults = 0;
  #pages = 0;
  #stops = 0;
  #preparing: Promise<void> | undefined;

  constructor(child: Child<ModelService>, launching: Launching) {
    this.#child = child;
    this.#launching = launching;
  }

  /** The process also runs while it loads a model, and after it has failed to. */
  get loadedModel(): string | undefined {
    return this.#child.isRunning ? this.#loaded?.model : undefined;
  }

  get isRunning(): boolean {
    return this.#child.isRunning;
  }

  /** This count rises with each fault after which a page is worth another try. */
  get faults(): number {
    return this.#child.crashes + this.#gpuFaults;
  }

  get #losses(): number {
    return this.#child.crashes + this.#child.hangs;
  }

  stop(): void {
    this.#stops++;
    this.#child.stop();
  }

  /** Waits for a place, then fetches, builds and loads the model. With `isExclusive`, no other page is in it meanwhile. */
  async prepare(options: ModelOptions, permit: Permit, monitor: Monitor, isExclusive = false): Promise<void> {
    const { model, precision, threads, device, server, serverKey, serverConcurrency } = options;
    const settings = server ? [server, serverKey, serverConcurrency] : [precision, threads, device];
    await permit.enterModel(JSON.stringify([model, settings, isExclusive && this.#pages++]));
    // Only one page at a time fetches the model and reports the progress.
    while (this.#preparing) await unlessAborted(this.#preparing, monitor.signal);
    return this.#startPreparing(options, monitor);
  }

  /** Loads a model that is on this machine, while the first page is analysed. A fault shows when a page needs the model. */
  warmUp(options: ModelOptions, monitor: Monitor): void {
    if (this.#child.isRunning || this.#preparing || options.server) return;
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
    const held = this.#hold(request, 'cpu');
    this.device = 'server';
    await this.#child.call('connect', request, monitor).catch(failSetup);
    held.model = model;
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
    const before = this.#losses;
    await load().catch(async (error: unknown) => {
      // A GPU's driver may hang or crash the process during the load.
      if (device !== 'auto' || this.#losses === before) return failSetup(error);
      this.#giveUpGpu(error);
      await load().catch(failSetup);
      // Only a load that succeeds on the CPU shows that the GPU was at fault.
      await noteGpuCrash(request.paths, causeOf(error));
    });
  }

  async diagnose(options: ModelOptions, permit: Permit, monitor: Monitor): Promise<Diagnosis> {
    await this.prepare(options, permit, monitor, true);
    return this.#child.call('diagnose', undefined, monitor);
  }

  /** `prepare` must have been called. */
  async open(page: PageInput, options: ReadOptions, monitor: Monitor): Promise<OpenPage> {
    const id = this.#pages++;
    const guarded = this.#gpuGuard();
    const request = { id, page, options: pick(options, READ_OPTIONS) };
    const close = (): void => {
      if (this.#child.isRunning) this.#child.call('close', id, UNMONITORED).catch(() => {});
    };
    const opened = await guarded(this.#child.call('open', request, monitor)).catch((error: unknown) => {
      close();
      throw error;
    });
    return {
      ...opened,
      close,
      read: (reading) => guarded(this.#child.call('read', id, reading)),
      readBoxes: (boxes, reading) => guarded(this.#child.call('readBoxes', { id, boxes }, reading)),
    };
  }

  /** `prepare` must have been called. */
  perform(modelTask: ModelTask, pictures: readonly Raster[], options: ReadOptions, monitor: Monitor): Promise<Reply> {
    const request = { modelTask, pictures, options: pick(options, READ_OPTIONS) };
    return this.#gpuGuard()(this.#child.call('perform', request, monitor));
  }

  /** Returns a wrapper for calls. On the device `auto`, a call that fails on the GPU gives the GPU up. */
  #gpuGuard(): <T>(call: Promise<T>) => Promise<T> {
    const mayFallBack = this.device === 'gpu' && this.#loaded?.device === 'auto';
    const paths = this.#loaded?.paths;
    const before = this.#losses;
    return (call) =>
      call.catch(async (error: unknown) => {
        if (!mayFallBack || hasCode(error, 'cancelled', 'usage')) throw error;
        this.#giveUpGpu(error);
        if (paths && this.#losses > before) await noteGpuCrash(paths, causeOf(error));
        throw error;
      });
  }

  /** Records that the process is to hold this model, and stops it if it holds another. */
  #hold(request: object, device: ModelOptions['device']): HeldModel {
    const key = JSON.stringify(request);
    if (this.#loaded?.key !== key || !this.#child.isRunning) {
      this.#child.stop();
      this.#loaded = { key, device };
    }
    return this.#loaded;
  }

  /** This is quick unless the options have changed or the process has crashed. */
  async #load(request: LoadRequest, monitor: Monitor): Promise<void> {
    const loaded = this.#hold(request, request.device);
    const { device, notes, warning } = await this.#child.call('load', request, monitor);
    this.device = device;
    loaded.model = request.model;
    loaded.paths = request.paths;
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
