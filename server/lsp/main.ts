import { dirname } from 'node:path';
import { createConnection, LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver/node';
import { version } from '../../package.json';
import { cancelled, causeOf, Failure } from '../document/failure';
import { DEFAULT_OPTIONS } from '../document/options';
import type { Progress } from '../document/progress';
import { convert } from '../pipeline/convert';
import { JobQueue } from '../pipeline/jobQueue';
import { findResult } from '../pipeline/outputs/findResult';
import { choosePlace } from '../pipeline/outputs/place';
import { Pipeline } from '../pipeline/pipeline';
import {
  pageImageRequest,
  parseProgress,
  parseRequest,
  resultRequest,
  type FailureData,
  type ParseParams,
  type ParseResult,
} from '../protocol';

// Pixels: sharp in half a window on a dense screen.
const PREVIEW_SIDE = 1800;

const connection = createConnection();
const pipeline = new Pipeline(__dirname, (text) => connection.console.log(text.trimEnd()));
const queue = new JobQueue();

async function parse(
  { path, options, overwrite = false, progressToken }: ParseParams,
  signal: AbortSignal,
): Promise<ParseResult> {
  const onProgress = (progress: Progress): void => {
    if (progressToken !== undefined) void connection.sendProgress(parseProgress, progressToken, progress);
  };
  return queue.run({ signal, report: (step) => onProgress({ step }) }, async () => {
    const place = await choosePlace(path, dirname(path));
    const job = { path, options: { ...DEFAULT_OPTIONS, ...options }, signal, onProgress, place, overwrite };
    const { transcript, ...outcome } = await convert(pipeline, job);
    const { pages, regionCount: regions, doubts, failures, notices } = transcript;
    return {
      markdownPath: place.markdown,
      pages: pages.length,
      regions,
      flags: doubts.length,
      failures,
      notices,
      ...outcome,
    };
  });
}

/** Gives a handler an AbortSignal, and turns what it throws into a one-line response. */
function handle<Params, Result>(work: (params: Params, signal: AbortSignal) => Promise<Result>) {
  return async (params: Params, token: CancellationToken): Promise<Result | ResponseError<FailureData>> => {
    const controller = new AbortController();
    if (token.isCancellationRequested) controller.abort(cancelled());
    token.onCancellationRequested(() => controller.abort(cancelled()));
    try {
      return await work(params, controller.signal);
    } catch (error) {
      const code = error instanceof Failure ? error.code : undefined;
      return new ResponseError(
        code === 'cancelled' ? LSPErrorCodes.RequestCancelled : LSPErrorCodes.RequestFailed,
        causeOf(error),
        { code },
      );
    }
  };
}

connection.onInitialize(() => ({ capabilities: {}, serverInfo: { name: 'pagefork', version } }));
connection.onRequest(parseRequest, handle(parse));
connection.onRequest(
  resultRequest,
  handle(async ({ path }) => (await findResult(path)) ?? null),
);
connection.onRequest(
  pageImageRequest,
  handle(async ({ page, ...file }, signal) => ({
    base64Png: Buffer.from(await pipeline.picture(file, page, PREVIEW_SIDE, signal)).toString('base64'),
  })),
);
connection.onShutdown(() => pipeline.close());
connection.listen();
