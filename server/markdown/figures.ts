import { escapeLink } from './escape';

/** The link at the start of a figure's Markdown. */
export const FIGURE_LINK = /^!\[(?:\\.|[^\\\]])*\]\(\S*\)/;

/** A stored result may name any file, and a viewer would fetch one at `//host/` from the web. */
const LEAVES_FOLDER = /^\/|(^|[/\\])\.\.[/\\]/;

/** Gives nothing for a figure that has no file in or under the Markdown's folder. */
export function figureLink(file: string | undefined, alt = 'Figure'): string {
  if (file === undefined || LEAVES_FOLDER.test(file)) return '';
  return `![${alt.replace(/\s+/g, ' ').replace(/[\\[\]`*_<&$~]/g, '\\$&')}](${escapeLink(file)})`;
}
