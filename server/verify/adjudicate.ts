// Decides one region's text from the analysis's words and the model's readings, and flags each doubt that is left.
import type { Candidate, DraftBlock, PagePrimitives } from '../core/analysis';
import { textOf, type Block } from '../core/block';
import { holdsCentreOf } from '../core/geometry';
import { isFromOcr, isFromTextLayer, isUnread, wordsOf, type Word } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import { isFurniture, type Flag } from '../core/page';
import { inRowOrder } from '../core/rows';
import { stylesOf } from '../extract/emphasis';
import { reassemble } from '../layout/assembler/assemble';
import { gridDoubts } from '../layout/screens/gridListings';
import { languageOf } from '../text/codeLanguage';
import { lettersAndDigits, similarity } from '../text/similarity';
import { flattenScripts } from '../text/text';
import { shareOf } from '../util/collections';
import { differences, fingerprint, HOLE } from './differences';
import { Evidence, isMostlyUnread, OCR_CONFIDENCE, withUnreadAs } from './evidence';
import { disagreement, NO_WRITING, tidy } from './flags';
import { checkFormula } from './formula';
import { countRows, countTableRows } from './inkFit';
import { chooseSafely } from './invariant/invariant';
import { isInOtherScript, isVerbatim } from './invariant/trust';
import { checkByLayer } from './layerCheck';
import { checkByInk, doubtBlurred, doubtEvidence, doubtMaths, doubtWords } from './oneReader';
import { reconcile } from './reconcile';
import { isStructureFlag, structureFlagsOf } from './structureFlags';
import { checkTable } from './table';
import {
  isBeyondOcr,
  isForTesseract,
  isOutsideScripts,
  losesAccents,
  mayBeOutOfOrder,
  UNSUPPORTED_SCRIPT,
  withLacks,
} from './writingSystems';

/** Under this similarity to the evidence, the model was reading something else. */
export const MIN_AGREEMENT = 0.6;
/** From this similarity on, the model has read the region's lines, and in the same order. */
const MIN_CONFIRMING = 0.95;

const STRUCK_FORMULA: Flag = { code: 'uncertain', message: 'Part of this formula is struck out.' };

/** A page that is being read is shown many times, with mostly the same candidates. */
const adjudicated = new WeakMap<Candidate, Block>();

export function adjudicate(candidate: Candidate, primitives: PagePrimitives, profile: ModelProfile): Block {
  if (!adjudicated.has(candidate)) adjudicated.set(candidate, chooseAndFlag(candidate, primitives, profile));
  return adjudicated.get(candidate)!;
}

/** The similarity of a reading's letters and digits to the draft's, on 0..1. */
export function agreement(reading: Block, draft: DraftBlock): number {
  return similarity(lettersAndDigits(textOf(reading)).toLowerCase(), lettersAndDigits(textOf(draft)).toLowerCase());
}

function chooseAndFlag({ draft, readings }: Candidate, primitives: PagePrimitives, profile: ModelProfile): Block {
  const candidate = { draft, readings: isForTesseract(draft) ? [] : readings };
  const chosen = chooseSafely(candidate, primitives, (safe) => choose(safe, primitives, profile));
  const words = wordsOf(draft.lines);
  const text = textOf(chosen);
  const ordered = draft.kind === 'table' ? wordsOf(inRowOrder(draft.lines)) : words;
  const doubts = [
    ...withLacks(withStructureFlags(chosen, candidate), draft),
    ...gridDoubts(text, words),
    ...doubtMaths(text, ordered),
    ...doubtBlurred(text, ordered),
    ...doubtWords(text, ordered, ({ mayBeStruck }) => mayBeStruck === true, 'may be struck out, in whole or in part'),
    ...(chosen.kind === 'formula' && words.some(({ struck }) => struck) ? [STRUCK_FORMULA] : []),
    ...(hasNoFitReader(chosen, candidate, profile) ? [UNSUPPORTED_SCRIPT] : []),
  ];
  const flags = tidy(doubts, chosen.kind === 'code');
  const named = chosen.kind === 'code' ? { ...chosen, language: chosen.language || languageOf(text) } : chosen;
  return { ...named, box: draft.box, flags, styles: chosen.styles ?? stylesFor(chosen, words, primitives) };
}

/** The chosen flags, with the layout's doubts that no reading has settled. checkTable has settled those of a grid. */
function withStructureFlags(chosen: Block, { draft, readings }: Candidate): Flag[] {
  if (draft.kind === 'table') return chosen.flags;
  const isReplaced = chosen.reader === 'model' && (draft.kind === 'formula' || isMostlyUnread(draft.lines));
  const settles = (reading: Block): boolean =>
    reading.kind === draft.kind &&
    reading.flags.length === 0 &&
    (isReplaced || agreement(reading, draft) >= MIN_CONFIRMING);
  const others = chosen.flags.filter((flag) => !isStructureFlag(flag));
  const isOpen = draft.flags.some(isStructureFlag) && !readings.some(settles);
  return isOpen ? [...structureFlagsOf(draft, chosen), ...others] : others;
}

/** Whether the text was read from pixels by a reader that is not made for its script. */
function hasNoFitReader(chosen: Block, { draft, readings }: Candidate, profile: ModelProfile): boolean {
  const words = wordsOf(draft.lines);
  if (isForTesseract(draft)) return false;
  if (mayBeOutOfOrder(textOf(chosen))) return true;
  if (chosen.kind === 'formula' || words.every(isFromTextLayer)) return false;
  if (losesAccents([chosen, ...readings].map(textOf).join(' '))) return true;
  if (words.some(isFromOcr)) return isBeyondOcr(textOf(chosen));
  return chosen.reader === 'model' && isOutsideScripts(textOf(chosen), profile);
}

/** A table gets none here, since its cells have their own styles. */
function stylesFor(block: Block, words: readonly Word[], { lines }: PagePrimitives): Block['styles'] {
  if (block.kind === 'table' || block.kind === 'formula') return undefined;
  if (block.kind === 'code') return words.some(({ struck }) => struck) ? stylesOf(block.text, words, lines) : undefined;
  const isMark = block.kind === 'footnote' && !/\p{L}{2}/u.test(words[0]?.text ?? '');
  const styles = stylesOf(block.text, words.slice(isMark ? 1 : 0), lines);
  return block.kind === 'figure' || isFurniture(block) ? styles?.map((one) => ({ ...one, look: undefined })) : styles;
}

/** Picks the rule that suits the region's kind and the evidence that it has. */
function choose(candidate: Candidate, primitives: PagePrimitives, profile: ModelProfile): Block {
  const { draft, readings } = candidate;
  if (draft.kind === 'formula') return checkFormula(draft, readings, profile);
  if (draft.kind === 'figure') return withDoubts(draft);
  const looseMarks = primitives.graphics.filter((mark) => holdsCentreOf(draft.box, mark)).length;
  const checked = readings.length > 0 ? checkWithoutEvidence(candidate, looseMarks, profile) : undefined;
  if (checked) return inKindOf(draft, checked);
  if (draft.kind !== 'table') return checkText(candidate, looseMarks, primitives, profile);
  const tables = readings.filter((reading) => reading.kind === 'table');
  return checkTable(draft, tables, profile, primitives.rules);
}

function withDoubts(draft: DraftBlock): Block {
  return { ...draft, flags: doubtEvidence(new Evidence(textOf(draft), wordsOf(draft.lines)), draft.lines) };
}

/** A reading takes the draft's kind, unless a table or a listing would lose its shape by that. */
function inKindOf(draft: DraftBlock, reading: Block): Block {
  if (draft.kind === 'table' || draft.kind === 'code' || reading.kind === 'table') return reading;
  return { ...reading, ...draft, text: textOf(reading), reader: 'model', flags: reading.flags };
}

/** Checks the readings of a region that nothing else has read. It gives nothing where there is text to compare. */
function checkWithoutEvidence(
  { draft, readings }: Candidate,
  looseMarks: number,
  profile: ModelProfile,
): Block | undefined {
  const words = wordsOf(draft.lines);
  if (words.length === 0) {
    // A page number is too little ink to be known as writing.
    const isNumber = /^\d{1,3}$/.test(textOf(readings[0])) && textOf(readings[0]).length === looseMarks;
    return isNumber ? checkByInk(readings, [], profile) : { ...readings[0], flags: [NO_WRITING] };
  }
  const isForeign = readings.some((reading) => isInOtherScript(reading, draft));
  if (!isForeign && !isMostlyUnread(draft.lines)) return undefined;
  const repaired = readings.map((reading) => {
    if (reading.kind === 'table') return { ...reading, rows: countTableRows(reading.rows, draft.lines) };
    if (reading.kind === 'code') return reading;
    return { ...reading, text: countRows(profile.repairs.textOfInk(reading.text, words.length), draft.lines) };
  });
  const best = checkByLayer(checkByInk(repaired, draft.lines, profile, looseMarks), words);
  if (isForeign) return best;
  const all = fingerprint(textOf(best));
  const lost = words.filter(
    ({ text, confidence }) => confidence > OCR_CONFIDENCE.sure && !all.includes(fingerprint(text)),
  );
  return { ...best, flags: [...best.flags, ...lost.map(({ text }) => disagreement(undefined, text, draft.reader))] };
}

/** Compares the closest reading with the evidence, word by word. */
function checkText(
  { draft, readings }: Candidate,
  looseMarks: number,
  primitives: PagePrimitives,
  profile: ModelProfile,
): Block {
  const words = wordsOf(draft.lines);
  if (words.every(isFromTextLayer)) return withDoubts(draft);
  const agreements = readings.map((reading) => agreement(reading, draft));
  const closest = Math.max(...agreements);
  if (closest < MIN_AGREEMENT * (1 - shareOf(words, isUnread))) return withDoubts(draft);
  const reading = readings[agreements.indexOf(closest)];

  const lines = withUnreadAs(draft.lines, () => HOLE);
  const seen = textOf(words.some(isUnread) ? reassemble(draft, lines, primitives) : draft);
  const evidence = new Evidence(seen, wordsOf(lines));
  const read = profile.repairs.text(textOf(reading), seen);
  // The evidence leads in code, since only the places of its words tell the indentation.
  // It leads too where it has scripts, which a model may write as level characters.
  const hasScripts = flattenScripts(seen) !== seen;
  const evidenceLeads =
    words.some(isVerbatim) || hasScripts || draft.kind === 'code' || isOutsideScripts(seen, profile);
  const comparison = { read, unsure: reading.unsure, evidence, looseMarks, profile };
  const { text, flags } = reconcile(differences(read, seen), evidenceLeads ? 'evidence' : 'model', comparison);
  const reader = evidenceLeads ? draft.reader : 'model';
  return { ...draft, text: text.replaceAll(HOLE, '').trimEnd(), flags, reader } as Block;
}
