import { textOf, type PageBlock } from '../core/block';
import { overlapX, overlapY } from '../core/geometry';
import { NOT_FIGURE_CAPTION } from '../text/patterns';
import { flattenScripts, stripMarks } from '../text/text';
import { minBy } from '../util/collections';

// These are shares of the page.
const MAX_DISTANCE = 0.06;
/** What is added to the distance of a caption that stands beside its figure, or on the side that the page's captions don't take. */
const PENALTY = { beside: MAX_DISTANCE / 2, otherSide: MAX_DISTANCE / 2 };
/** A caption belongs to another figure if that is nearer by this much. */
const CLEARLY_NEARER = MAX_DISTANCE / 6;

/** The caption follows the figure in full, so the alt text stops after this many characters. */
const MAX_ALT = 200;
/** The label of a panel, such as (b), has at most this many characters. */
const MAX_LABEL = 4;

/** The start of the figure's caption, if one of the page's blocks is that. */
export function altTextOf(figure: PageBlock, blocks: readonly PageBlock[]): string | undefined {
  const caption = captionOf(figure, blocks);
  return caption && shortened(lineOf(caption));
}

const lineOf = (block: PageBlock): string =>
  stripMarks(flattenScripts(textOf(block)))
    .replace(/\s+/g, ' ')
    .trim();

const distance = (a: PageBlock, b: PageBlock): number => Math.max(-overlapX(a.box, b.box), -overlapY(a.box, b.box));

const isAbove = (caption: PageBlock, figure: PageBlock): boolean => caption.box[1] < figure.box[1];

/** Between two figures a caption may be of either. The first and the last of a stack show which side the page's captions take. */
function standAbove(captions: readonly PageBlock[], figures: readonly PageBlock[]): boolean {
  const countWith = (above: boolean): number =>
    figures.filter((figure) =>
      captions.some(
        (caption) =>
          isAbove(caption, figure) === above &&
          overlapX(caption.box, figure.box) > 0 &&
          distance(caption, figure) < MAX_DISTANCE,
      ),
    ).length;
  return countWith(true) > countWith(false);
}

/** The nearest caption that no other figure is clearly nearer to. The panels of one figure share the caption after them. */
function captionOf(figure: PageBlock, blocks: readonly PageBlock[]): PageBlock | undefined {
  const captions = blocks.filter(
    (block) => block.kind === 'caption' && lineOf(block) !== '' && !NOT_FIGURE_CAPTION.test(lineOf(block)),
  );
  const figures = blocks.filter(({ kind }) => kind === 'figure');
  const areAbove = standAbove(captions, figures);
  const cost = (caption: PageBlock, of: PageBlock): number =>
    distance(caption, of) +
    (overlapX(caption.box, of.box) > 0 ? 0 : PENALTY.beside) +
    (isAbove(caption, of) === areAbove ? 0 : PENALTY.otherSide);
  const isTaken = (caption: PageBlock): boolean =>
    figures.some((other) => cost(caption, other) < cost(caption, figure) - CLEARLY_NEARER);
  const near = minBy(
    captions.filter((caption) => distance(caption, figure) < MAX_DISTANCE && !isTaken(caption)),
    (caption) => cost(caption, figure),
  );
  const next = blocks
    .slice(blocks.indexOf(figure))
    .find((block) => block.kind === 'caption' || (block.kind !== 'figure' && lineOf(block).length > MAX_LABEL));
  // Where captions stand above, the next one is of the next figure.
  if (near ?? areAbove) return near;
  return captions.find((caption) => caption === next && caption.box[1] > figure.box[1]);
}

/** Cuts after the last whole sentence, or else after the last whole word. */
function shortened(text: string): string {
  if (text.length <= MAX_ALT) return text;
  const start = [...text].slice(0, MAX_ALT).join('');
  return /^.{20,}(\.(?= )|。)/u.exec(start)?.[0] ?? `${start.replace(/ \S*$/, '')}…`;
}
