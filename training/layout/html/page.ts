// A document is a run of sections, each of which is exactly one page.
import type { Dice } from '../../generator/dice';
import { Writer, type Corpus } from '../../generator/writer';
import type { Genre } from '../labels';
import { PAPERS, randomDesign, randomFonts, type Design, type Fonts, type FurnitureStyle, type Paper } from './design';
import { furnitureOf } from './furniture';
import { houseFurniture } from './houseStyle';
import { perKit, type Kit } from './kit';
import { box, region } from './markup';

const BASE_CSS = `*{box-sizing:border-box}body{margin:0}
section{position:relative;isolation:isolate;contain:strict;display:flex;flex-direction:column;break-after:page}
section:last-child{break-after:auto}section>*,main>*{flex:none}
main{flex:1 1 0;min-height:0;display:flex;flex-direction:column}
[data-flow]{flex:1 1 0;min-height:0;column-fill:auto;overflow:clip}
[data-flow]>:first-child{margin-top:0!important}
[data-kind=heading]{break-after:avoid;break-inside:avoid}
p{margin:0 0 var(--gap);text-indent:var(--indent);text-align:var(--align)}
[data-kind=heading]+p{text-indent:var(--first-indent)}
sup,sub{line-height:0;font-size:.7em}a{color:inherit;text-decoration:none}`;

export interface DocumentOptions {
  /** It is A4 or Letter by default. */
  paper?: Paper;
  /** A key of the corpus's languages. */
  language?: string;
  /** It is 2 by default. */
  pagesPerDesign?: number;
  /** Gives the choices that are not left to chance, for each new design. */
  design?: (fonts: Fonts) => Partial<Design>;
}

/** `makePage` calls `page`. */
export function htmlDocument(
  dice: Dice,
  corpus: Corpus,
  genre: Genre,
  pages: number,
  options: DocumentOptions,
  makePage: (kit: Kit, index: number) => string,
): string {
  const { paper = dice.pick([PAPERS.a4, PAPERS.letter]), pagesPerDesign = 2 } = options;
  const fonts = randomFonts(dice);
  const sections: string[] = [];
  while (sections.length < pages) {
    const design = randomDesign(dice, paper, fonts, options.design?.(fonts));
    const { top, right, bottom, left } = design.margins;
    const writer = new Writer(dice, corpus, options.language);
    const kit = {
      dice,
      corpus,
      writer,
      genre,
      paper,
      design,
      width: paper[0] - left - right,
      height: paper[1] - top - bottom,
    };
    const end = Math.min(pages, sections.length + pagesPerDesign);
    while (sections.length < end) sections.push(makePage(kit, sections.length));
  }
  const size = `@page{size:${paper[0]}px ${paper[1]}px;margin:0}section{width:${paper[0]}px;height:${paper[1] - 1}px}`;
  return `<!doctype html><html lang="en"><style>${size}${BASE_CSS}</style><body>${sections.join('')}</body></html>`;
}

export interface PageOptions {
  /** It is the design's by default. */
  furniture?: FurnitureStyle;
  /** HTML in place of the running head, all of which is labelled as furniture. */
  head?: string;
  /** HTML in place of the running foot, likewise. */
  foot?: string;
  /** More CSS for the section, such as a background. */
  style?: string;
}

const spacing = perKit(({ dice }) => {
  const clearance = (): number => dice.pick([dice.between(6, 16), dice.between(12, 30), dice.between(20, 48)]);
  return {
    edges: [dice.between(14, 62), dice.between(14, 62)],
    clearances: [clearance(), clearance()],
    firstIndent: dice.chance(0.4),
  };
});

/** Sets `body` between the furniture, as the children of a flex column that has the rest of the page's height. */
export function page(kit: Kit, index: number, body: string, options: PageOptions = {}): string {
  const { design } = kit;
  const furnitureStyle = options.furniture ?? design.furniture;
  const furniture = furnitureStyle === 'house' ? houseFurniture(kit) : furnitureOf(kit, furnitureStyle);
  const { head = furniture.head(index), foot = furniture.foot(index) } = options;
  const { edges, clearances, firstIndent } = { ...spacing(kit), ...furniture.spacing };
  const [above, below] = furnitureStyle === 'browser' ? [18, 18] : edges;
  const { top, right, bottom, left } = design.margins;
  const style = `padding:${head ? above : top}px ${right}px ${foot ? below : bottom}px ${left}px;color:${design.ink};
    font:${design.size}px/${design.leading} ${design.bodyFont};--gap:${design.gap}em;--indent:${design.indent}em;
    --first-indent:${firstIndent ? design.indent : 0}em;--align:${design.justified ? 'justify' : 'start'};${options.style ?? ''}`;
  const header = head && region('furniture', head, `margin-bottom:${clearances[0]}px`);
  const footer = foot && region('furniture', foot, `margin-top:${clearances[1]}px`);
  return `<section style="${style}">${header}<main>${body}</main>${footer}${furniture.margin(index)}</section>`;
}

/** Columns that take the free height of the flex column that they are in. Whole lines that do not fit are left out. */
export const flow = (html: string, columns = 1, gutter = 20, style = ''): string =>
  `<div data-flow style="column-count:${columns};column-gap:${gutter}px;${style}">${html}</div>`;

/** Puts its children side by side, in the free height of the flex column that it is in. */
export const row = (html: string, gutter: number, style = ''): string =>
  box(html, `display:flex;flex:1 1 0;min-height:0;gap:${gutter}px;${style}`);

/** A flex column of a `row`. Without a width, it takes what is left. */
export const stack = (html: string, width?: number, style = ''): string =>
  box(html, `display:flex;flex-direction:column;min-width:0;flex:${width ? `0 0 ${width}px` : '1 1 0'};${style}`);
