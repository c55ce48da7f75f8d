import type { PageBox } from '../core/geometry';

/** What a model may be asked for, beside parsing. */
export type ModelTask =
  | { task: 'spot' }
  | { task: 'chart' }
  | { task: 'fields'; names: readonly string[] }
  | { task: 'translate'; language: string }
  | { task: 'ask'; question: string };

export type TaskName = ModelTask['task'];

/** A model's answer, which is untrusted text. */
export interface Reply {
  /** Markdown or Mermaid for a chart, a JSON object for fields, and otherwise prose. */
  text: string;
  /** Only `spot` gives lines. Their boxes are on 0..1 of the picture. */
  lines?: { text: string; box: PageBox }[];
  isTruncated: boolean;
}
