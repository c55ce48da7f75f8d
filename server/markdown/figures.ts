import { textOf, type Block } from '../core/block';
import { minBy } from '../util/collections';
import { overlapX, overlapY } from '../core/geometry';
import { flattenScripts, stripMarks } from '../text/text';
import { escapeLink } from './escape';

/** At the start of a figure's Markdown. */
export const FIGURE_ALT = /^!\[(?:\\.|[^\\\]])*\]/;
export const FIGURE_LINK = new RegExp(String.raw`${FIGURE_ALT.source}\(\S*\)`);

// A share of the page's height.
const REACH = 0.06;
// The caption follows in full, so a long one is not repeated to its end.
const MAX_ALT = 200;
// Such as (b), under a panel.
const MAX_LABEL = 4;
const OTHER_CAPTION = /^(tab(le|leau|la|elle)?\.? ?[A-Z]?[\dIVX]|表|(sources?|notes?) ?:)/i;

export function figureLink(figure: Block, blocks: readonly Block[], path: string): string {
  const caption = captionOf(figure, blocks);
  const alt = caption ? shortened(plain(caption)) : 'Figure';
  return `![${alt.replace(/[\\[\]`*_<&$~]/g, '\\$&')}](${escapeLink(path)})`;
}

const plain = (block: Block): string =>
  stripMarks(flattenScripts(textOf(block)))
    .replace(/\s+/g, ' ')
    .trim();

const distance = (a: Block, b: Block): number => Math.max(-overlapX(a.box, b.box), -overlapY(a.box, b.box));

/** The nearest one that no other figure is much nearer to. The panels of one figure share the caption that follows them. */
function captionOf(figure: Block, blocks: readonly Block[]): Block | undefined {
  const captions = blocks.filter(
    (block) => block.kind === 'caption' && plain(block) !== '' && !OTHER_CAPTION.test(plain(block)),
  );
  const cost = (caption: Block, own = figure): number =>
    distance(caption, own) +
    (overlapX(caption.box, own.box) > 0 ? 0 : REACH / 2) +
    (caption.box[1] < own.box[1] ? REACH / 3 : 0);
  const isTaken = (caption: Block): boolean =>
    blocks.some((other) => other.kind === 'figure' && cost(caption, other) < cost(caption) - REACH / 6);
  const near = minBy(
    captions.filter((caption) => distance(caption, figure) < REACH && !isTaken(caption)),
    (caption) => cost(caption),
  );
  const next = blocks
    .slice(blocks.indexOf(figure))
    .find((block) => block.kind === 'caption' || (block.kind !== 'figure' && plain(block).length > MAX_LABEL));
  return near ?? captions.find((caption) => caption === next && caption.box[1] > figure.box[1]);
}

function shortened(text: string): string {
  if (text.length <= MAX_ALT) return text;
  const start = [...text].slice(0, MAX_ALT).join('');
  return /^.{20,}(\.(?= )|。)/u.exec(start)?.[0] ?? `${start.replace(/ \S*$/, '')}…`;
}
