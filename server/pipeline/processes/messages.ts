import type { FailureCode } from '../../document/failure';
import type { Step, Watch } from '../../document/progress';

/** What a child process offers. Arguments and results are plain data. */
export type Service = Record<string, (input: never, watch: Watch) => Promise<unknown>>;

export type ToChild = { id: number; method: string; input: unknown } | { id: number; cancel: true };

export type FromChild =
  | { id: number; step: Step }
  | { id: number; result: unknown }
  | { id: number; error: { code?: FailureCode; message: string } };
