// The JSON of the tasks, which scripts are written against. Boxes are on 0..1 of the page as displayed.
import type { PageBox } from '../core/geometry';
import type { FlagCode, Page, Reader } from '../core/page';
import type { ModelTask, TaskName } from './task';

export const TASK_VERSION = 1;

/** `box` says where on the page a chart is. */
export type Task = ModelTask & { box?: PageBox };

export interface TaskSource {
  path: string;
  /** The name of the file in the result. */
  name: string;
  /** Why the file can't be read. */
  problem?: string;
}

export type TaskFormat = 'json' | 'csv' | 'md';

/** `isList` says that the task runs on a folder, or on several files. */
export function usualFormat(task: TaskName, isList: boolean): TaskFormat {
  if (task === 'fields') return isList ? 'csv' : 'json';
  return task === 'spot' ? 'json' : 'md';
}

export interface TaskFlag {
  code: FlagCode | 'missing' | 'ambiguous';
  message: string;
}

export interface SpottedLine {
  text: string;
  box: PageBox;
  reader: Reader;
  flags: TaskFlag[];
}

/** A missing field has only nulls. A model's value that is not on the page has no box. */
export interface FieldResult {
  value: string | null;
  page: number | null;
  box: PageBox | null;
  reader: Reader | null;
  flags: TaskFlag[];
}

export interface Chart {
  box: PageBox;
  markdown: string;
  /** The cells as plain text, where the chart was read as a table. */
  rows?: string[][];
  flags: TaskFlag[];
}

/** Words of an answer, with the place where the source prints them. */
export interface Quote {
  text: string;
  source: string;
  page: number;
  box: PageBox;
}

export type PageWith<Content> = Pick<Page, 'number' | 'width' | 'height'> & Content;

export type Findings =
  | { task: 'spot'; pages: PageWith<{ lines: SpottedLine[] }>[] }
  | { task: 'fields'; fields: Record<string, FieldResult> }
  | { task: 'chart'; pages: PageWith<{ charts: Chart[] }>[] }
  | { task: 'translate'; language: string; pages: PageWith<{ markdown: string; flags: TaskFlag[] }>[] };

export interface AskResult {
  task: 'ask';
  question: string;
  sources: string[];
  markdown: string;
  quotes: Quote[];
  flags: TaskFlag[];
}

/** `failures` has a line for the file, or for each of its pages, that could not be read. */
export type TaskResult = { version: typeof TASK_VERSION; failures: string[] } & (
  (Findings & { source: string }) | AskResult
);
