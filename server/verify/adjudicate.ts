import { textOf, type Block } from '../core/block';
import { minBy, shareOf } from '../util/collections';
import { holdsCentreOf } from '../core/geometry';
import { isUnread, wordsOf, type Word } from '../core/lines';
import { isFurniture, type Flag } from '../core/page';
import { lettersAndDigits, similarity } from '../text/similarity';
import type { DraftBlock, PagePrimitives } from '../core/analysis';
import { stylesOf } from '../extract/emphasis';
import { reassemble } from '../layout/assembler/assemble';
import { inRowOrder } from '../core/rows';
import { differences, fingerprint, HOLE } from './differences';
import { Evidence, withHoles } from './evidence';
import { disagreement, NO_WRITING, tidy, uncertain } from './flags';
import { checkFormula } from './formula';
import { chooseSafely } from './invariant/invariant';
import { isInOtherScript, isVerbatim } from './invariant/trust';
import { checkByInk, countRows, doubtEvidence } from './oneReader';
import { reconcile } from './reconcile';
import { isBeyondOcr, isOutsideScripts, losesAccents, mayBeOutOfOrder, UNSUPPORTED_SCRIPT } from './writingSystems';
import type { ModelProfile } from '../core/modelProfile';
import type { Candidate } from './candidate';
import { checkTable } from './table';

// Of the model's letters and the evidence's. Under this, the model was reading something else.
export const MIN_AGREEMENT = 0.6;

const STRUCK_FORMULA: Flag = { code: 'uncertain', message: 'Part of this formula is struck out.' };

const settled = new WeakMap<Candidate, Block>();

/** The region's best text, with a flag on each doubt that is left. */
export function adjudicate(subject: Candidate, primitives: PagePrimitives, profile: ModelProfile): Block {
  if (!settled.has(subject)) settled.set(subject, chooseAndFlag(subject, primitives, profile));
  return settled.get(subject)!;
}

function chooseAndFlag(subject: Candidate, primitives: PagePrimitives, profile: ModelProfile): Block {
  const { draft } = subject;
  const chosen = chooseSafely(subject, primitives, (safe) => choose(safe, primitives, profile));
  const words = wordsOf(draft.lines);
  const text = textOf(chosen);
  const isFromPixels = words.some(({ source }) => source !== 'text-layer') && chosen.kind !== 'formula';
  const hasOcrModel = words.some(({ source }) => source === 'line-reader');
  const isUnsupported =
    isFromPixels &&
    (losesAccents([chosen, ...subject.readings].map(textOf).join(' ')) ||
      (hasOcrModel ? isBeyondOcr(text) : chosen.reader === 'model' && isOutsideScripts(text, profile)));
  const ordered = draft.kind === 'table' ? wordsOf(inRowOrder(draft.lines)) : words;
  const flags = tidy([
    ...chosen.flags,
    ...doubtBlurred(text, ordered),
    ...doubtWords(text, ordered, ({ mayBeStruck }) => mayBeStruck === true, 'may be struck out, in whole or in part'),
    ...(chosen.kind === 'formula' && words.some(({ struck }) => struck) ? [STRUCK_FORMULA] : []),
    ...(isUnsupported || mayBeOutOfOrder(text) ? [UNSUPPORTED_SCRIPT] : []),
  ]);
  return { ...chosen, box: draft.box, flags, styles: chosen.styles ?? stylesFor(chosen, words, primitives) };
}

/** A table's cells have their own. */
function stylesFor(block: Block, words: readonly Word[], { lines }: PagePrimitives): Block['styles'] {
  if (block.kind === 'table' || block.kind === 'formula') return undefined;
  if (block.kind === 'code') return words.some(({ struck }) => struck) ? stylesOf(block.text, words, lines) : undefined;
  const isMark = block.kind === 'footnote' && !/\p{L}{2}/u.test(words[0]?.text ?? '');
  const styles = stylesOf(block.text, words.slice(isMark ? 1 : 0), lines);
  return block.kind === 'figure' || isFurniture(block) ? styles?.map((one) => ({ ...one, look: undefined })) : styles;
}

function choose({ draft, readings }: Candidate, primitives: PagePrimitives, profile: ModelProfile): Block {
  const words = wordsOf(draft.lines);
  if (draft.kind === 'formula') return checkFormula(draft, readings, profile);
  if (draft.kind === 'figure') return { ...draft, flags: doubtEvidence(new Evidence(draft.text, words), draft.lines) };
  const looseMarks = primitives.graphics.filter((mark) => holdsCentreOf(draft.box, mark)).length;
  const inKind = (reading: Block): Block =>
    draft.kind === 'table' || draft.kind === 'code' || reading.kind === 'table'
      ? reading
      : { ...reading, ...draft, text: textOf(reading), reader: 'model', flags: reading.flags };

  if (readings.length > 0 && words.length === 0) {
    // A page number is too little ink to be known as writing.
    const isNumber = /^\d{1,3}$/.test(textOf(readings[0])) && textOf(readings[0]).length === looseMarks;
    return inKind(isNumber ? checkByInk(readings, [], profile) : { ...readings[0], flags: [NO_WRITING] });
  }
  const isForeign = readings.some((reading) => isInOtherScript(reading, draft));
  if (readings.length > 0 && (shareOf(words, isUnread) > 0.7 || isForeign)) {
    const mended = readings.map((reading) =>
      reading.kind === 'table' || reading.kind === 'code'
        ? reading
        : { ...reading, text: countRows(profile.repairs.textOfInk(reading.text, words.length), draft.lines) },
    );
    const best = checkByInk(mended, draft.lines, profile, looseMarks);
    const all = fingerprint(textOf(best));
    const lost = isForeign
      ? []
      : words.filter(({ text, confidence }) => confidence > 0.9 && !all.includes(fingerprint(text)));
    return inKind({
      ...best,
      flags: [...best.flags, ...lost.map(({ text }) => disagreement(undefined, text, draft.reader))],
    });
  }
  if (draft.kind === 'table')
    return checkTable(
      draft,
      readings.filter((reading) => reading.kind === 'table'),
      profile,
    );

  const own = { ...draft, flags: doubtEvidence(new Evidence(draft.text, words), draft.lines) };
  if (words.every(({ source }) => source === 'text-layer')) return own;
  const closest = minBy(
    readings.map((reading) => ({ reading, agrees: agreement(reading, draft) })),
    ({ agrees }) => -agrees,
  );
  if (!closest || closest.agrees < MIN_AGREEMENT * (1 - shareOf(words, isUnread))) return own;
  const { reading } = closest;

  const lines = withHoles(draft.lines);
  const seen = words.some(isUnread) ? textOf(reassemble(draft, lines, primitives)) : draft.text;
  const evidence = new Evidence(seen, wordsOf(lines));
  const read = profile.repairs.text(textOf(reading), seen);
  // Where the words stand tells the indentation of code.
  const leader =
    words.some(isVerbatim) || draft.kind === 'code' || isOutsideScripts(seen, profile) ? 'evidence' : 'model';
  const { text, flags } = reconcile(differences(read, seen), {
    read,
    unsure: reading.unsure,
    evidence,
    leader,
    looseMarks,
    profile,
  });
  return {
    ...draft,
    text: text.replaceAll(HOLE, '').trimEnd(),
    flags,
    reader: leader === 'model' ? 'model' : draft.reader,
  };
}

export function agreement(reading: Block, draft: DraftBlock): number {
  return similarity(lettersAndDigits(textOf(reading)).toLowerCase(), lettersAndDigits(textOf(draft)).toLowerCase());
}

/** Two readers can make the same guess at a smudge. */
export function doubtBlurred(text: string, words: readonly Word[]): Flag[] {
  const isBlurred = ({ blurred = false, text: own, confidence }: Word): boolean =>
    blurred && (/\d/.test(own) || confidence < 0.97);
  return doubtWords(text, words, isBlurred, 'is blurred');
}

function doubtWords(text: string, words: readonly Word[], isDoubted: (word: Word) => boolean, cause: string): Flag[] {
  return words.filter(isDoubted).map((word): Flag => {
    const span = new Evidence(text, words).words.find((placed) => placed.word === word)?.span;
    return span ? uncertain(span, cause) : { code: 'uncertain', message: `Part of this ${cause}.` };
  });
}
