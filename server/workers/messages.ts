import type { FailureCode } from '../api/failure';
import type { Step, Monitor } from '../api/progress';

/** What a child process offers. Arguments and results are plain data. */
export type Service = Record<string, (input: never, monitor: Monitor) => Promise<unknown>>;

export type ToChild = { id: number; method: string; input: unknown } | { id: number; cancel: true };

export type FromChild =
  | { id: number; step: Step }
  | { id: number; result: unknown }
  | { id: number; error: { code?: FailureCode; message: string } };
