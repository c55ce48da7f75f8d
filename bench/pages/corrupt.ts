import type { LayoutHints } from '../../server/core/layoutHints';
import { seeded } from './random';

const WRONG = 'abcdefghijklmnopqrstuvwxyz0123456789';

/** Gives the hints with this share of its characters changed, and the same geometry. */
export function corrupted({ lines, graphics, blocks }: LayoutHints, share: number): LayoutHints {
  const random = seeded(1);
  const spoil = <T extends { text: string }>(item: T): T => ({
    ...item,
    text: item.text.replace(/\S/gu, (character) =>
      random() < share ? WRONG.replace(character, '')[Math.floor(random() * (WRONG.length - 1))] : character,
    ),
  });
  return {
    graphics,
    lines: lines.map((words) => words.map(spoil)),
    blocks: blocks.map((block) =>
      block.kind === 'table' ? { ...block, rows: block.rows.map((row) => row.map(spoil)) } : spoil(block),
    ),
  };
}
