import { escapeLink } from './escape';

/** The link at the start of a figure's Markdown. */
export const FIGURE_LINK = /^!\[(?:\\.|[^\\\]])*\]\(\S*\)/;

export function figureLink(file: string, alt = 'Figure'): string {
  return `![${alt.replace(/[\\[\]`*_<&$~]/g, '\\$&')}](${escapeLink(file)})`;
}
