import { CAPTION } from '../text/patterns';
import { escapeLink } from './escape';

/** The link at the start of a figure's Markdown. */
export const FIGURE_LINK = /^!\[(?:\\.|[^\\\]])*\]\(\S*\)/;

/** A stored result may name any file, and a viewer would fetch one at `//host/` from the web. */
const LEAVES_FOLDER = /^\/|(^|[/\\])\.\.[/\\]/;

/** A figure's lettering is a quotation. Where no link above it shows whose it is, it says so. */
export const LETTERING_MARKS = { underLink: '> ', alone: '> Figure: ' };

/** The caption stands beside the figure in full, so the alt text is only its label, such as `Figure 3`. */
export function labelOf(caption = ''): string | undefined {
  return /^.*?[\dIVX]+([.–-]\d+)*/.exec(CAPTION.exec(caption)?.[0] ?? '')?.[0];
}

/** Gives nothing for a figure that has no file in or under the Markdown's folder. */
export function figureLink(file: string | undefined, alt = 'Figure'): string {
  if (file === undefined || LEAVES_FOLDER.test(file)) return '';
  return `![${alt.replace(/\s+/g, ' ').replace(/[\\[\]`*_<&$~]/g, '\\$&')}](${escapeLink(file)})`;
}
