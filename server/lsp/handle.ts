import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver/node';
import { cancelled, causeOf, Failure } from '../api/failure';
import type { FailureData } from '../api/protocol';

/** Gives a handler an AbortSignal, and turns what it throws into a one-line response. */
export function handle<Params, Result>(work: (params: Params, signal: AbortSignal) => Promise<Result>) {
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
