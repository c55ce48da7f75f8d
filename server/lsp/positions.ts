// Converts between the protocol's addresses and positions, and paths and offsets.
import { fileURLToPath } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Range } from 'vscode-languageserver/node';
import { memoizeWeakly } from '../util/collections';
import type { Snapshot, Extent } from '../markdown/edits/sourceMap';

export function pathOf(uri: string): string | undefined {
  return uri.startsWith('file:') ? fileURLToPath(uri) : undefined;
}

/** Lines and characters are the same whichever line ends the editor's copy has. */
export const linesOf = memoizeWeakly(({ text }: Pick<Snapshot, 'text'>): TextDocument =>
  TextDocument.create('', 'markdown', 0, text),
);

export function rangeIn(edition: Pick<Snapshot, 'text'>, { start, end }: Extent): Range {
  return { start: linesOf(edition).positionAt(start), end: linesOf(edition).positionAt(end) };
}
