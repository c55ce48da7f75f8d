import { textOf } from '../core/block';
import { overlapY } from '../core/geometry';
import type { Region } from '../core/page';
import { flattened } from '../structure/nodes';
import { CAPTION, SOURCE_NOTE, TABLE_CAPTION } from '../text/patterns';
import { minBy } from '../util/collections';

/** With four bytes to a character, and a backup's prefix, a name still fits in 255 bytes. */
const MAX_NAME_CHARACTERS = 50;
const TABLE_LABEL = /^(tab|表)/i;

/**
 * Names a table's file, such as `table-1-rainfall.p2r4.csv`. The id keeps two tables with one caption apart. The caption is
 * taken as it was read, so that typing in it leaves no file behind.
 */
export function csvNameOf(table: Region, regions: readonly Region[]): string {
  const caption = captionOf(table, regions);
  const words = (caption ? wordsOf(caption) : '').toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const whole = [...words.join('-')];
  const start = whole.slice(0, MAX_NAME_CHARACTERS).join('');
  const stem = whole.length > MAX_NAME_CHARACTERS ? start.replace(/-[^-]*$/, '') : start;
  // Windows takes a name that starts so for a device.
  const isUsable = stem !== '' && !/^(con|prn|aux|nul|(com|lpt)[\d¹²³])$/.test(stem);
  return `${isUsable ? `${stem}.` : ''}${table.id}.csv`;
}

const wordsOf = ({ content, markdown }: Region): string => (content ? flattened(textOf(content)) : markdown);

/** A caption between two tables or figures belongs to the nearer. */
function captionOf(table: Region, regions: readonly Region[]): Region | undefined {
  const at = regions.findIndex(({ id }) => id === table.id);
  const gap = (a: Region, b: Region): number => -overlapY(a.box, b.box);
  const captions = [-1, 1].flatMap((step) => {
    const [caption, rival] = [regions[at + step], regions[at + 2 * step]] as (Region | undefined)[];
    if (!caption || !mayNameTable(caption)) return [];
    const isRival = rival?.kind === 'table' || (rival?.kind === 'figure' && !TABLE_CAPTION.test(wordsOf(caption)));
    return isRival && gap(caption, rival) < gap(caption, table) ? [] : caption;
  });
  return minBy(captions, (caption) => gap(caption, table));
}

function mayNameTable(region: Region): boolean {
  const text = wordsOf(region);
  if (region.kind !== 'caption') return region.kind === 'heading' && TABLE_CAPTION.test(text);
  return (
    !SOURCE_NOTE.test(text) &&
    (TABLE_LABEL.test(text) || !/^(fig|abb|chart|diagram|graph|图(?!表)|図)/i.test(CAPTION.exec(text)?.[0] ?? ''))
  );
}
