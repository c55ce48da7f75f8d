import { shareInside } from '../core/geometry';
import type { DraftBlock } from '../core/analysis';
import { isNumeric, TABLE_CAPTION } from '../text/patterns';
import { plainText } from '../core/lines';
import { rowsOf, toFragments } from '../core/rows';

/** Whether the page shows signs of a layout that the rules did not understand. */
export function isInDoubt(blocks: readonly DraftBlock[]): boolean {
  return isTangled(blocks) || lacksItsTable(blocks) || hasLooseNumbers(blocks);
}

/** Blocks of text lie on one another. */
function isTangled(blocks: readonly DraftBlock[]): boolean {
  const text = blocks.filter(({ kind, lines }) => kind !== 'figure' && lines.every(({ angle }) => angle === undefined));
  const tangled = text.filter((block) =>
    text.some((other) => other !== block && shareInside(other.box, block.box) > 0.5),
  );
  return tangled.length >= 4 && tangled.length > text.length / 4;
}

/** A table's caption has text after it, and no table. */
function lacksItsTable(blocks: readonly DraftBlock[]): boolean {
  return blocks.some((block, at) => {
    const isCaption = block.kind === 'caption' && TABLE_CAPTION.test(block.text) && at < blocks.length - 3;
    return (
      isCaption && !blocks.slice(Math.max(0, at - 3), at + 4).some(({ kind }) => kind === 'table' || kind === 'figure')
    );
  });
}

/** Rows of numbers stand in no table and no figure. */
function hasLooseNumbers(blocks: readonly DraftBlock[]): boolean {
  const lines = blocks.filter(({ kind }) => ['text', 'list', 'heading'].includes(kind)).flatMap((block) => block.lines);
  const numbers = toFragments(lines, []).filter(
    (line) => line.angle === undefined && line.words[0].glyphs && isNumeric(plainText(line)),
  );
  const rows = rowsOf(numbers).filter((row) => row.length >= 2);
  return rows.length >= 3 || rows.flat().length >= 8;
}
