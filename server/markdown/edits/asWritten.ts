import { writeDocument } from '../documentWriter';
import { OWN_NOTE } from '../markdown';
import type { Page } from '../../core/page';
import type { Snapshot } from './sourceMap';

/** Returns the Markdown that stored pages give by themselves, without anything that the user has typed since. */
export function asWritten(pages: readonly Page[]): Snapshot {
  const document = writeDocument(pages, { pageMarkers: pages.some(({ marker }) => marker) });
  return { pages: document.pages, text: document.markdown };
}

/** Removes the note that names the unread pages from the end of a text. */
export function withoutClosingNote(text: string): string {
  const lastLine = text.lastIndexOf('\n\n') + 1;
  return OWN_NOTE.exec(text.slice(lastLine).trim())?.[2] ? text.slice(0, lastLine) : text;
}
