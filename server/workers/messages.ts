import type { FailureCode } from '../util/failure';
import type { Monitor, Step } from '../api/progress';

/** The methods that a child process offers. Their inputs and results must survive a structured clone. */
export type Service = Record<string, (input: never, monitor: Monitor) => Promise<unknown>>;

/** One call of a service. The parent chooses `id`, and names the call by it in a cancel. */
export type CallRequest = { id: number; method: string; input: unknown };

/** An error travels as a value, because a structured clone would drop its code. */
export type CallOutcome = { result: unknown } | { error: { code?: FailureCode; message: string } };

export interface ChildFunctions {
  run(request: CallRequest): Promise<CallOutcome>;
  cancel(id: number): void;
}

export interface ParentFunctions {
  report(id: number, step: Step): void;
}
