// The preview's link to the extension.
import * as l10n from '@vscode/l10n';
import type { Translate } from '../server/api/labels';
import type { FromPreview, PreviewSetup } from '../server/api/protocol';
import type { Correction } from '../server/api/view';

/** A number gives the screen pixels for each unit of the page. The strings are ways to fit the page. */
export type Zoom = number | 'width' | 'page';

/** This state outlasts a hidden tab and a reload. */
export interface SavedState {
  /** A page's number, plus the share of it that is scrolled past. */
  place: number;
  zoom: Zoom;
  showsOrder: boolean;
  /** With `auto`, the rendered text is shown only where the pages stay large enough to read beside it. */
  panes: 'auto' | 'both' | 'pages' | 'text';
  isWorstFirst: boolean;
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromPreview): void;
  getState(): Partial<SavedState> | undefined;
  setState(state: SavedState): void;
};

const api = acquireVsCodeApi();

export const setup = JSON.parse(decodeURIComponent(document.body.dataset.setup!)) as PreviewSetup;
l10n.config({ contents: setup.messages });

export const t: Translate = (message, ...args) => l10n.t(message, ...args);

export const saved: SavedState = {
  place: 1,
  zoom: 'width',
  showsOrder: false,
  panes: 'auto',
  isWorstFirst: false,
  ...api.getState(),
};

export function save(changes: Partial<SavedState>): void {
  api.setState(Object.assign(saved, changes));
}

export function post(message: FromPreview): void {
  api.postMessage(message);
}

export function correct(correction: Correction): void {
  post({ type: 'correct', correction });
}
