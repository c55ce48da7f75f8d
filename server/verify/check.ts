import { textOf, type Block } from '../core/block';
import { grow } from '../core/geometry';
import type { Word } from '../core/lines';
import type { PagePrimitives, PageAnalysis } from '../core/analysis';
import { isOutsideScripts } from './writingSystems';
import { adjudicate } from './adjudicate';
import type { Candidate } from './candidate';
import type { ModelProfile } from '../core/modelProfile';

const MAX_READINGS = 2;
// In font sizes. The same box would give the same reading.
const SECOND_MARGIN = 0.35;

/** Whether a word's embedded text would stand, whatever the model read. Its layout of other scripts is judged by its reading. */
export function isTrusted({ source, text }: Word, profile: ModelProfile): boolean {
  return source === 'text-layer' && !isOutsideScripts(text, profile);
}

/** The box in which a fresh reading by the model could settle a doubt, if there is one. */
export function boxToRead(
  subject: Candidate,
  primitives: PagePrimitives,
  profile: ModelProfile,
): Pick<Block, 'kind' | 'box'> | undefined {
  const { draft, readings } = subject;
  if (draft.kind === 'figure' || readings.length >= MAX_READINGS || isOutsideScripts(textOf(draft), profile))
    return undefined;
  if (draft.lines.some(({ angle }) => angle !== undefined)) return undefined;
  if (readings.length === 0) return draft.needsModel ? { kind: draft.kind, box: draft.box } : undefined;
  const isExact = draft.reader === 'text-layer' && draft.kind !== 'formula';
  if (isExact || adjudicate(subject, primitives, profile).flags.every(({ code }) => code === 'unsupported-script'))
    return undefined;
  // The model leaves some tables empty, and their words are better than nothing.
  const kind =
    draft.kind === 'table' && textOf(readings[0]) === '' && textOf(draft).trim() === '' ? 'text' : draft.kind;
  return { kind, box: grow(draft.box, SECOND_MARGIN * (draft.lines[0]?.size ?? 12)) };
}

/** The page's regions. One that has neither text nor a flag is left out, unless it says something without text. */
export function checkedBlocks(
  subjects: readonly Candidate[],
  { primitives, stamps }: PageAnalysis,
  profile: ModelProfile,
): Block[] {
  return subjects
    .map((subject) => adjudicate(subject, primitives, profile))
    .filter(
      (block) => textOf(block) !== '' || block.flags.length > 0 || block.kind === 'figure' || block.kind === 'checkbox',
    )
    .concat(stamps);
}
