import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type Connection,
  type RequestType,
} from 'vscode-languageserver/node';
import { cancelled, causeOf, Failure } from '../util/failure';
import type { FailureData } from '../api/protocol';

/** Answers a request with `work`, which gets an AbortSignal. What that throws becomes a one-line response with its code. */
export function serve<Params, Result>(
  connection: Connection,
  request: RequestType<Params, Result, FailureData>,
  work: (params: Params, signal: AbortSignal) => Promise<NoInfer<Result>>,
): void {
  connection.onRequest(
    request as RequestType<Params, unknown, FailureData>,
    async (params: Params, token: CancellationToken) => {
      const controller = new AbortController();
      if (token.isCancellationRequested) controller.abort(cancelled());
      token.onCancellationRequested(() => controller.abort(cancelled()));
      try {
        return await work(params, controller.signal);
      } catch (error) {
        const code = error instanceof Failure ? error.code : undefined;
        const status = code === 'cancelled' ? LSPErrorCodes.RequestCancelled : LSPErrorCodes.RequestFailed;
        return new ResponseError(status, causeOf(error), { code });
      }
    },
  );
}
