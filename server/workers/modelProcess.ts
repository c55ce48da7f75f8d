// The entry point of the model process, which holds the page model or the connection to its server.
import { join } from 'node:path';
import { Failure } from '../util/failure';
import type { ModelOptions, ReadOptions } from '../api/options';
import type { PageStats } from '../core/page';
import type { Monitor } from '../api/progress';
import type { Raster } from '../image/raster';
import type { ModelTask, Reply } from '../api/task';
import { checkpointKey } from '../models/loading/checkpoint';
import { openOnDevice, type ModelLoader } from '../models/loading/device';
import { familyOf } from '../models/families';
import type { LoadedModel } from '../models/family';
import type { BoxRequest, OpenPage, PageInput, PageModel, Reading } from '../models/pageModel';
import { measurePassCosts, type PassCosts } from '../models/loading/passCosts';
import { selfTest } from '../models/probes/selfTest';
import type { Trial } from '../models/probes/trial';
import type { ModelPaths } from '../models/store/catalogue';
import { connectModel, type ConnectRequest } from './remoteModel';
import { runtimeWith } from './runtime';
import { serve } from './serve';

export type LoadRequest = Pick<ModelOptions, 'model' | 'precision' | 'threads' | 'device'> & { paths: ModelPaths };

interface Loaded {
  device: PageStats['device'];
  /** These say, for the log, why a quicker backend is not in use. */
  notes: string[];
}

/** `threads` is 0 where ONNX Runtime chooses. */
export type Diagnosis = Loaded &
  Pick<Trial, 'tile' | 'promptRow'> &
  PassCosts & { threads: number; tower: string; decoder: string };

// A process holds one model until it exits. The pipeline starts a new one to change it.
let loading: Promise<LoadedModel> | undefined;
let remote: PageModel | undefined;
let testing: Promise<string | undefined> | undefined;
/** For each open page, a promise that resolves to the page once its latest call has ended. */
const pages = new Map<number, Promise<OpenPage>>();

async function load({ model, paths, ...options }: LoadRequest, { report }: Monitor): Promise<LoadedModel> {
  report({ stage: 'load' });
  const family = familyOf(model);
  const { runtime, threads } = await runtimeWith(options.threads);
  const loader: ModelLoader<LoadedModel> = {
    key: checkpointKey(paths),
    open: (backend) => family.open(backend, paths, report),
    trial: (loaded) => loaded.trial(),
  };
  return openOnDevice(runtime, { ...options, threads, kernelCheck: join(__dirname, 'kernelCheck.js') }, loader).finally(
    collectGarbage,
  );
}

/** The kernels make so little garbage that V8 seldom collects, and would keep the tokenizer's file and old pages' pixels. */
function collectGarbage(): void {
  globalThis.gc?.();
}

function loadedOf({ backend }: LoadedModel): Loaded {
  return { device: backend.kernels.device, notes: backend.notes };
}

function required<T>(value: T | undefined): T {
  if (!value) throw new Error('the model process was restarted');
  return value;
}

async function pageModel(): Promise<PageModel> {
  return remote ?? required(loading);
}

/** Runs a page's calls one after another, because the parent does not wait for a call that it has cancelled. */
function onPage<T>(id: number, work: (page: OpenPage) => Promise<T> | T): Promise<T> {
  const earlier = required(pages.get(id));
  const result = earlier.then(work);
  const later = Promise.allSettled([result]).then(() => earlier);
  later.catch(() => {});
  pages.set(id, later);
  return result;
}

const service = {
  async load(request: LoadRequest, monitor: Monitor): Promise<Loaded & { warning?: string }> {
    loading ??= load(request, monitor).catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    const model = await loading;
    testing ??= selfTest(model, request.model, checkpointKey(request.paths), monitor.report).catch((error: unknown) => {
      testing = undefined;
      throw error;
    });
    return { ...loadedOf(model), warning: await testing };
  },
  async connect(request: ConnectRequest, monitor: Monitor): Promise<void> {
    remote ??= await connectModel(request, monitor);
  },
  async diagnose(): Promise<Diagnosis> {
    const model = await required(loading);
    const { tile, promptRow } = await model.trial();
    const costs = await measurePassCosts(model.target);
    const names = { tower: model.kernels.tower.name, decoder: model.kernels.decoder.name };
    return { ...loadedOf(model), ...costs, ...names, tile, promptRow, threads: model.backend.threads };
  },
  async open(
    { id, page, options }: { id: number; page: PageInput; options: ReadOptions },
    monitor: Monitor,
  ): Promise<Pick<OpenPage, 'tiles' | 'seconds'>> {
    const opened = pageModel()
      .then((model) => model.open(page, options, monitor))
      .finally(collectGarbage);
    pages.set(id, opened);
    return onPage(id, ({ tiles, seconds }) => ({ tiles, seconds }));
  },
  read: (id: number, monitor: Monitor): Promise<Reading> => onPage(id, (page) => page.read(monitor)),
  readBoxes: ({ id, boxes }: { id: number; boxes: readonly BoxRequest[] }, monitor: Monitor): Promise<Reading> =>
    onPage(id, (page) => page.readBoxes(boxes, monitor)),
  async perform(
    { modelTask, pictures, options }: { modelTask: ModelTask; pictures: readonly Raster[]; options: ReadOptions },
    monitor: Monitor,
  ): Promise<Reply> {
    const model = await pageModel();
    if (!model.perform) throw new Failure('usage', `this model has no task "${modelTask.task}"`);
    return model.perform(modelTask, pictures, options, monitor);
  },
  close: (id: number): Promise<void> => onPage(id, (page) => page.close()).finally(() => pages.delete(id)),
};

export type ModelService = typeof service;

serve(service, { isConcurrent: true });
