// The messages between the extension, the language server and the preview. Paths are absolute.
import { NotificationType, ProgressType, RequestType, type Position, type Range } from 'vscode-languageserver-protocol';
import type { AgentCall, AgentReply } from './agentTool';
import type { FailureCode } from '../util/failure';
import type { PageBox } from '../core/geometry';
import type { ExportFormat, ParseOptions } from './options';
import type { Page, Region } from '../core/page';
import type { ChatOptions } from './chat';
import type { Exclusions, PlannedFile, PlanParams } from './plan';
import type { Progress } from './progress';
import type { Rename } from './rename';
import type { Task, TaskFormat, TaskResult, TaskSource } from './taskResult';
import type { Corrected, Correction, RegionGeometry, Spot, ViewUpdate } from './view';

const request = <Params, Result>(name: string): RequestType<Params, Result, FailureData> =>
  new RequestType(`pagefork/${name}`);
const notification = <Params>(name: string): NotificationType<Params> => new NotificationType(`pagefork/${name}`);

/** Parses a file into the result beside it, page by page. Edited regions and other pages stay. */
export const parseRequest = request<ParseParams, ParseResult>('parse');
export const parseProgress = new ProgressType<Progress>();
/** Lists the sources in these files and folders. */
export const planRequest = request<PlanParams, PlannedFile[]>('plan');
/** Downloads and loads the models. */
export const prepareRequest = request<JobParams, { notices: string[] }>('prepare');
export const modelsRequest = request<null, ModelStates>('models');
/** Names the model that a folder holds, and fails if it holds none. */
export const modelInRequest = request<{ folder: string }, { name: string }>('modelIn');
/** Records that a person has accepted a model's terms. It must not be sent otherwise. */
export const acceptLicenceRequest = request<{ model: string }, null>('acceptLicence');
/** Deletes the caches, and keeps the downloads. */
export const clearCachesRequest = request<Record<string, never>, { freedBytes: number }>('clearCaches');
/** Reads the text of a picture that is in no file, or whose file gets no outputs. */
export const readImageRequest = request<ReadImageParams, ImageText>('readImage');
/** Lists the numbers of the source's pages that the options choose. */
export const pagesRequest = request<JobParams & { path: string }, number[]>('pages');
/** Does a task on files and folders, and writes nothing. */
export const taskRequest = request<TaskParams, TaskReply>('task');
export const agentRequest = request<JobParams & { call: AgentCall }, AgentReply>('agent');
/** Stops the parses that go on between an agent's calls: those of one source, or else all. */
export const stopAgentsNotification = notification<{ path?: string }>('stopAgents');

/** Finds the stored result that belongs to a source, to its Markdown or to its JSON. */
export const resultRequest = request<{ path: string }, StoredResult | null>('result');
/** The user is about to rename these files and folders, so the work on them is stopped. */
export const willRenameRequest = request<{ renames: Rename[] }, null>('willRename');
/** Moves the other files of each renamed result. `problems` has a line for each result that can't follow. */
export const didRenameRequest = request<{ renames: Rename[] }, { problems: string[] }>('didRename');
/** From the server: list the workspace's files whose names end in `suffix`. */
export const filesRequest = request<{ suffix: string }, string[]>('files');
export const pageJpegRequest = request<PageImageParams & { longestSide: number }, { base64Jpeg: string }>('pageJpeg');
/** Gives a small picture of a box of the page. */
export const cropRequest = request<PageImageParams & { box: PageBox }, { base64Jpeg: string }>('crop');

/** Starts `view` notifications for a source, the first with everything. They end with `unwatch`. */
export const watchRequest = request<{ path: string; password?: string }, null>('watch');
export const unwatchNotification = notification<{ path: string }>('unwatch');
/** These pages are drafted and parsed first. */
export const inViewNotification = notification<{ path: string; pages: number[] }>('inView');
export const viewNotification = notification<ViewUpdate & { path: string }>('view');

/** Finds the region at a position in a Markdown file, or the last one before it. */
export const regionAtRequest = request<{ markdownPath: string; position: Position }, RegionAt | null>('regionAt');
/** Finds a region's text in the Markdown. With `spot`, it finds the part to select for typing. */
export const rangeOfRequest = request<RegionName & { spot?: Spot }, { markdownPath: string; range: Range } | null>(
  'rangeOf',
);
/** Gives a region with the user's edits, and with the flags that are left. */
export const regionRequest = request<RegionName, Region>('region');
/** Finds where a region's words and lines are on its page. It may run the OCR engine, and never the page model. */
export const geometryRequest = request<JobParams & RegionName, RegionGeometry>('geometry');
export const correctRequest = request<JobParams & { path: string; correction: Correction }, Corrected>('correct');
/** Writes a region in a format. A paragraph or a table that is joined across pages is written whole. */
export const exportRequest = request<RegionName & { format: ExportFormat }, { text: string }>('export');

/** From the server: it has edited an open Markdown file and written the JSON, so the two should be saved together. */
export const saveRequest = request<{ markdownPath: string }, null>('save');
export const statusNotification = notification<Status>('status');
/** From the server: whether a Markdown file's last correction is one that the editor's own Undo knows nothing of. */
export const silentUndoNotification = notification<{ markdownPath: string; isSilent: boolean }>('silentUndo');
export const configureNotification = notification<ServerSettings>('configure');

/** The data of an error response. */
export interface FailureData {
  code?: FailureCode;
}

/** These are the initialization options. `configure` sends them again, with `unloadAfterSeconds` alone. */
export interface ServerSettings {
  /** 0 keeps the model loaded. */
  unloadAfterSeconds?: number;
  /** Translations, by the English message. */
  messages?: Record<string, string>;
  /** Whether the client answers `filesRequest`. */
  listsFiles?: boolean;
  /** The folder in which corrections are kept for Undo. Without it, they are forgotten when the server ends. */
  historyFolder?: string;
}

export interface Status {
  busy: boolean;
  /** The name or the folder of the model that is loaded, if one is. */
  loaded?: string;
  device: Page['stats']['device'];
}

export interface ModelStates {
  /** The machine's memory, in bytes. */
  memory: number;
  models: { name: string; isDownloaded: boolean; awaitsAcceptance: boolean }[];
}

/** The parameters of every request that may read pages. */
export interface JobParams {
  options?: Partial<ParseOptions>;
  /** `$/progress` carries a Progress under this token. */
  progressToken?: string;
}

export interface ParseParams extends JobParams {
  path: string;
  /** Replace outputs that were edited by hand. */
  overwrite?: boolean;
  /** Skip the pages that the result already has from this very file. */
  resume?: boolean;
  /** Let other jobs go first. */
  background?: boolean;
  /** Whether another source's name differs from this one's only in its extension, as `planRequest` found. */
  stemIsShared?: boolean;
  /** Write the outputs here, and not beside the source. */
  folder?: string;
}

export interface ParseResult {
  markdownPath: string;
  pages: number;
  regions: number;
  flags: number;
  /** One line for each page that could not be read. */
  failures: string[];
  /** What the user should know about the set-up, such as that there is no OCR engine. */
  notices: string[];
  /** The outputs hold only the pages that were finished. */
  cancelled: boolean;
  /** No page had to be read. */
  unchanged?: boolean;
  /** The regions that stay as the user made them. `text` is how each starts. */
  kept: { regionId: string; page: number; text: string }[];
}

export interface ReadImageParams extends JobParams {
  base64: string;
  /** Whether to answer from the page's analysis alone, without the model. */
  draft: boolean;
  /** Whether to leave out Markdown's syntax. */
  plain: boolean;
  /** Whether a picture that shows code gives that code alone. */
  codeOnly?: boolean;
}

export interface ImageText {
  text: string;
  /** The messages of its flags. A draft has none. */
  doubts: string[];
}

export interface TaskParams extends JobParams {
  task: Task;
  chat?: ChatOptions;
  paths: string[];
  exclusions?: Exclusions[];
}

export interface TaskReply {
  results: TaskResult[];
  /** The files behind the results' names. */
  sources: TaskSource[];
  /** The results, as the command line prints them. */
  text: string;
  format: TaskFormat;
  notices: string[];
  /** Only the first files have results. */
  cancelled: boolean;
}

export interface StoredResult {
  sourcePath: string;
  markdownPath: string;
  pages: Page[];
}

export interface PageImageParams {
  path: string;
  page: number;
  password?: string;
}

/** Names a region by its id and the path of its source. */
export interface RegionName {
  path: string;
  regionId: string;
}

export interface RegionAt extends RegionName {
  page: number;
  /** This is false where the position comes after the region. */
  isInside: boolean;
  /** The indexes of the region's flags whose doubtful text is at that position. */
  flags: number[];
  /** The position's offset in the region's current Markdown. */
  offset: number;
}

/** How a region is pointed at: `scroll` only brings it to the top. */
export type Pointing = 'hover' | 'select' | 'scroll';

export type ToPreview =
  /** `folder` is the address of the Markdown's folder, for figures. */
  | ({ type: 'view'; folder?: string } & ViewUpdate)
  | { type: 'image'; page: number; base64Jpeg: string }
  | { type: 'imageFailed'; page: number; message: string }
  | { type: 'point'; how: Pointing; regionId?: string }
  /** `box` is marked on the page. */
  | { type: 'page'; page: number; box?: PageBox }
  | { type: 'draw' }
  | { type: 'crop'; key: string; base64Jpeg: string }
  /** Opens a tool on a region. */
  | { type: 'tool'; tool: Tool; regionId: string; geometry: RegionGeometry }
  | { type: 'review'; step: 1 | -1; isWorstFirst?: boolean }
  /** A correction that the preview asked for has failed, or was not confirmed. */
  | { type: 'refused' };

/** The repairs that are made on the page, with the pointer or the keys. */
export type Tool = 'split' | 'table';

export type FromPreview =
  | { type: 'ready' }
  | { type: 'wantImage'; page: number; longestSide: number }
  | { type: 'dropImage'; page: number }
  | { type: 'inView'; pages: number[] }
  /** `open` moves the focus to the Markdown, to type at `spot`. */
  | { type: 'point'; how: Pointing | 'open'; regionId?: string; spot?: Spot }
  /** These regions are selected together. */
  | { type: 'selection'; regionIds: string[] }
  /** The answer repeats the `key`. */
  | { type: 'wantCrop'; key: string; page: number; box: PageBox }
  | { type: 'wantTool'; tool: Tool | 'kind'; regionId: string }
  | { type: 'correct'; correction: Correction }
  | { type: 'run'; action: 'parse' | 'resume' | 'cancel' | 'openMarkdown' };

/** What a preview's page is built with. */
export interface PreviewSetup {
  path: string;
  messages: Record<string, string>;
}
