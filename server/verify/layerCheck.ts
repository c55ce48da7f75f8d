// Where only the page model has read a region, a scan's OCR layer is its second reader.
import { textOf, type Block } from '../core/block';
import type { Word } from '../core/lines';
import type { Flag } from '../core/page';
import { lettersAndDigits, similarity } from '../text/similarity';
import { joinWords } from '../text/text';
import { differences, unitsOf } from './differences';
import { disagreement } from './flags';

/** Under this similarity to the model's text, the layer is too poor to confirm or to dispute a word. */
const MIN_AGREEMENT = 0.8;

/** Drops the doubts about words that the layer has too, and flags the numbers that it has otherwise. The text stays the model's. */
export function checkByLayer(reading: Block, words: readonly Word[]): Block {
  if (reading.kind === 'table' || !words.some(({ layerText }) => layerText)) return reading;
  const [read, layer] = [textOf(reading), joinWords(words.map(({ text, layerText }) => layerText ?? text))];
  if (similarity(lettersAndDigits(read), lettersAndDigits(layer)) < MIN_AGREEMENT) return reading;
  const disputed = differences(read, layer).filter(({ ours }) => unitsOf(ours.text).length > 0);
  const stands = ({ span }: Flag): boolean =>
    !span || disputed.some(({ ours }) => ours.start < span.end && ours.end > span.start);
  const numbers = disputed
    .filter(({ ours, theirs }) => /\d/.test(ours.text) && /\d/.test(theirs.text))
    .map(({ ours, theirs }) => disagreement(ours, theirs.text, 'text-layer'));
  return { ...reading, flags: [...reading.flags.filter(stands), ...numbers] };
}
