import type { DraftBlock, PageLayout } from '../../core/analysis';
import { areaOf, grow, holdsCentreOf, intersects } from '../../core/geometry';
import { isProse, lineOf, lineText, type Line, type Word } from '../../core/lines';
import { lettersAndDigits } from '../../text/similarity';
import { commonest, minBy, runsOf } from '../../util/collections';
import type { DetectedRegion } from '../detector';

// How far the page model's boxes may miss, as a share of the page's mean side.
const BOX_SLACK = 0.003;
// A line of fewer letters could be part of any text.
const MIN_QUOTE = 10;
// In font sizes: how far outside a region's box a line that its text quotes may lie.
const QUOTE_REACH = 2;
// A line with this many lower-case words is a sentence, and no formula.
const MIN_SENTENCE_WORDS = 4;

/** A region, with the letters and digits of its text and the lines that it has claimed so far. */
type Claimant = DetectedRegion & { letters: string; claimed: Line[] };

const lettersOf = (lines: readonly Line[]): string => lettersAndDigits(lines.map(lineText).join(''));
const openingOf = (lines: readonly Line[]): string => lettersOf(lines).slice(0, MIN_QUOTE);

/** Gives each word of the page's first layout to the region that holds it, if any. Returns the lines of each region. */
export function claimLines(regions: readonly DetectedRegion[], { blocks, primitives }: PageLayout): Line[][] {
  const pageArea = primitives.width * primitives.height;
  const claimants = regions.map((region): Claimant => ({
    ...region,
    letters: lettersAndDigits(region.text ?? ''),
    claimed: [],
  }));
  const itemOpenings = blocks.filter(({ kind }) => kind === 'list').map(({ lines }) => openingOf(lines));

  for (const block of blocks) {
    const eligible = mayLabelFigure(block) ? claimants : claimants.filter(({ kind }) => kind !== 'figure');
    for (const line of block.lines) {
      const holders = line.words.map((word) => holderOf(word, eligible, pageArea));
      const main = commonest(holders.filter(Boolean));
      const quoting = regionsQuoting(line, main, claimants);
      if (main && quoting.length === 0 && skipsItem(main, block, itemOpenings)) continue;
      if (main && skipsSentence(main, line)) continue;
      const quoter = quoting.length === 1 && main?.kind !== 'table' ? quoting[0] : undefined;
      const owned = line.words.map((word, at) => ({ word, owner: quoter ?? holders[at] ?? main }));
      for (const run of runsOf(owned, ([first], next) => first.owner === next.owner)) {
        const words = run.map(({ word }) => word);
        run[0].owner?.claimed.push(lineOf(words, line.angle));
      }
    }
  }
  return claimants.map(({ claimed }) => claimed);
}

/** A figure's box may reach over a table, a caption or a paragraph, whose words are no labels. */
function mayLabelFigure({ kind, lines }: DraftBlock): boolean {
  return kind === 'figure' || (kind !== 'table' && kind !== 'caption' && lines.filter(isProse).length < 2);
}

/** Any other region comes before a figure, then one that needs no slack, and then the smallest. */
function holderOf(word: Word, claimants: readonly Claimant[], pageArea: number): Claimant | undefined {
  const slack = BOX_SLACK * Math.sqrt(pageArea);
  return minBy(
    claimants.filter(({ box }) => holdsCentreOf(grow(box, slack), word.box)),
    ({ kind, box }) => (kind === 'figure' ? 2 : 0) + (holdsCentreOf(box, word.box) ? 0 : 1) + areaOf(box) / pageArea,
  );
}

/** A box may be a line short of the text that the page model wrote for it. */
function regionsQuoting(line: Line, holder: Claimant | undefined, claimants: readonly Claimant[]): Claimant[] {
  const quote = lettersOf([line]);
  if (quote.length < MIN_QUOTE || holder?.letters.includes(quote)) return [];
  return claimants.filter(
    ({ letters, box }) => letters.includes(quote) && intersects(grow(box, QUOTE_REACH * line.size), line.box),
  );
}

/** An item's box may reach over the next item, which the page model then does not read. */
function skipsItem({ kind, letters }: Claimant, block: DraftBlock, itemOpenings: readonly string[]): boolean {
  if (kind !== 'list' || block.kind !== 'list') return false;
  const opening = openingOf(block.lines);
  return (
    opening.length === MIN_QUOTE &&
    !letters.includes(opening) &&
    itemOpenings.some((other) => other.length === MIN_QUOTE && letters.startsWith(other))
  );
}

/** A formula's box may reach over the sentence after it. */
function skipsSentence({ kind, letters }: Claimant, line: Line): boolean {
  if (kind !== 'formula') return false;
  const words = line.words.filter(({ text }) => /^\p{Ll}{3,}\P{L}?$/u.test(text));
  return words.length >= MIN_SENTENCE_WORDS && !letters.includes(openingOf([line]));
}
