import type { DraftBlock } from '../core/analysis';
import { shareInside } from '../core/geometry';
import { isLevel, plainText } from '../core/lines';
import { rowsOf, toFragments } from '../core/rows';
import { isExact } from '../core/style';
import { isNumeric, TABLE_CAPTION } from '../text/patterns';

// A page is tangled if this many of its blocks, and this share of them, lie mostly inside others.
const TANGLED = { minBlocks: 4, minShare: 0.25 };
// How many blocks before or after its caption a table may stand.
const CAPTION_REACH = 3;
const LOOSE_NUMBERS = { minRows: 3, minNumbers: 8 };

/** Whether the page shows signs of a layout that the detector did not understand. */
export function isInDoubt(blocks: readonly DraftBlock[]): boolean {
  return isTangled(blocks) || lacksItsTable(blocks) || hasLooseNumbers(blocks);
}

function isTangled(blocks: readonly DraftBlock[]): boolean {
  const text = blocks.filter(({ kind, lines }) => kind !== 'figure' && lines.every(isLevel));
  const tangled = text.filter((block) =>
    text.some((other) => other !== block && shareInside(other.box, block.box) > 0.5),
  );
  return tangled.length >= TANGLED.minBlocks && tangled.length > TANGLED.minShare * text.length;
}

/** A caption near the page's end is passed over, since its table may be on the next page. */
function lacksItsTable(blocks: readonly DraftBlock[]): boolean {
  return blocks.slice(0, -CAPTION_REACH).some((block, at) => {
    if (block.kind !== 'caption' || !TABLE_CAPTION.test(block.text)) return false;
    const near = blocks.slice(Math.max(0, at - CAPTION_REACH), at + CAPTION_REACH + 1);
    return !near.some(({ kind }) => kind === 'table' || kind === 'figure');
  });
}

/** Whether rows of numbers stand in no table and no figure. */
function hasLooseNumbers(blocks: readonly DraftBlock[]): boolean {
  const lines = blocks.filter(({ kind }) => ['text', 'list', 'heading'].includes(kind)).flatMap((block) => block.lines);
  const numbers = toFragments(lines, []).filter((line) => isLevel(line) && isExact(line) && isNumeric(plainText(line)));
  const rows = rowsOf(numbers).filter((row) => row.length > 1);
  return rows.length >= LOOSE_NUMBERS.minRows || rows.flat().length >= LOOSE_NUMBERS.minNumbers;
}
