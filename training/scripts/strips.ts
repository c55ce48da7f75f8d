// Draws the strips that the script classifier learns from: lines of ink on 0..255, as the OCR engine's detector would frame them.
import { createCanvas } from '@napi-rs/canvas';
import type { Look } from '../../server/core/scripts';
import { STRIP_HEIGHT } from '../../server/models/ocr/scripts/classifier';
import { groupBy } from '../../server/util/collections';
import type { Dice } from '../generator/dice';
import type { Font } from './fonts';
import { LANGUAGES, passageOf, symbolsOf, type Written } from './texts';

export const STRIP_WIDTH = 448;
// In pixels. Enough characters are drawn to fill a strip at the least advance, in font sizes.
const FONT_SIZE = { least: 15, most: 31 };
const LEAST_ADVANCE = { wide: 0.8, narrow: 0.36 };
// These shares of the Latin strips are handwritten, and are not prose.
const HANDWRITTEN = 0.25;
const SYMBOLS = 0.2;
// A font is used for a language if it has the letters of this many characters from the middle of its text.
const SAMPLE = 600;
const ICONS = [...'■□▲△●○◆◇★☆←→↑↓✓✗☐☑♦♣♠♥☎✉⚙▶◀≡⋮•·…—_|=~'];

export function stripDrawer(
  fonts: readonly Font[],
  texts: ReadonlyMap<string, string>,
  dice: Dice,
): (look: Exclude<Look, 'inverted'>) => Uint8Array {
  const canvas = createCanvas(STRIP_WIDTH, STRIP_HEIGHT);
  const pen = canvas.getContext('2d');
  const groupsWith = (characters: readonly string[], isHandwriting: boolean): Font[][] => {
    const fit = fonts.filter(
      (font) => font.isHandwriting === isHandwriting && characters.every((one) => font.has(one)),
    );
    return [...groupBy(fit, ({ group }) => group).values()];
  };
  const lettersIn = (text: string): string[] => [...new Set(text.slice(2000, 2000 + SAMPLE).match(/\p{L}/gu))];
  const printed = new Map([...texts].map(([name, text]) => [name, groupsWith(lettersIn(text), false)]));
  const hands = groupsWith(['a', 'Z'], true);
  const mathematical = groupsWith([...'aαΣ≤'], false);
  const symbolic = groupsWith(ICONS, false);

  function write(text: string, font: Font, size: number, wobble = 0): void {
    pen.font = `${size}px "${font.alias}"`;
    const drawable = [...text].filter((character) => font.has(character)).join('');
    const slant = dice.chance(0.1 + wobble) ? dice.between(-0.25 - wobble / 2, 0.05) : 0;
    const baseline = STRIP_HEIGHT / 2 + 0.3 * size + dice.between(-3, 3);
    pen.setTransform(dice.between(0.85, 1.2 + wobble), dice.between(-0.005, 0.005), slant, 1, 0, baseline);
    pen.letterSpacing = `${dice.chance(0.1) ? dice.between(-0.04, 0.2) * size : 0}px`;
    pen.fillText(drawable, -2, 0);
    // A box often holds the tails of the lines around it, and a table's rule.
    if (dice.chance(0.15))
      pen.fillText(drawable, -dice.whole(5, 60), dice.pick([-1, 1]) * dice.between(1.05, 1.3) * size);
    if (dice.chance(0.06)) pen.fillRect(0, dice.pick([0.15, 0.3, -0.95]) * size, STRIP_WIDTH, dice.between(0.7, 2));
  }

  function drawWriting(look: Written): void {
    const size = dice.whole(FONT_SIZE.least, FONT_SIZE.most);
    const length = Math.ceil(STRIP_WIDTH / size / LEAST_ADVANCE[look === 'Han' ? 'wide' : 'narrow']);
    const language = dice.pick(LANGUAGES[look].split(' '));
    const fontOf = (groups: Font[][]): Font => dice.pick(dice.pick(groups));
    if (look === 'Latin' && dice.chance(SYMBOLS)) return write(symbolsOf(length, dice), fontOf(mathematical), size);
    const passage = passageOf(texts.get(language)!, length, dice);
    if (look !== 'Latin' || !dice.chance(HANDWRITTEN)) return write(passage, fontOf(printed.get(language)!), size);
    write(passage.toLowerCase().repeat(2), fontOf(hands), size, 0.6);
  }

  /** A pen's loops and zigzags, which stand for handwriting that no font is like. */
  function drawScrawl(): void {
    const [reach, slant, step] = [dice.between(2, 7), dice.between(0, 1.2), dice.between(3, 9)];
    let middle = dice.between(13, 21);
    pen.lineWidth = dice.between(0.7, 2.4);
    pen.beginPath();
    for (let x = 0; x < STRIP_WIDTH; x += step * dice.between(0.5, 1.5)) {
      if (dice.chance(0.1)) pen.moveTo((x += dice.between(4, 16)), (middle += dice.between(-1, 1)));
      const rise = reach * dice.pick([1, 1, 1, 1.5, 3.5, -3]);
      const loop = dice.between(-1, 2) * step;
      pen.bezierCurveTo(
        x + loop + slant * rise,
        middle - rise,
        x - loop + slant * rise,
        middle - rise,
        x,
        middle + dice.between(0, reach),
      );
    }
    pen.stroke();
  }

  /** Specks, bars, frames and blots, as in photos, bar codes and drawings. */
  function drawShapes(): void {
    const [width, height] = [2 ** dice.between(0, 4.5), 2 ** dice.between(0, 6)];
    const isRow = dice.chance(0.5);
    pen.lineWidth = dice.between(0.7, 2);
    const draw = dice.pick(['fillRect', 'strokeRect'] as const);
    for (let count = Math.min(250, dice.between(1500, 6000) / (width * Math.min(height, 24))); count > 0; count--) {
      pen.globalAlpha = isRow ? 1 : dice.between(0.3, 1);
      const y = isRow ? (STRIP_HEIGHT - height) / 2 : dice.between(-height, STRIP_HEIGHT);
      pen[draw](dice.between(0, STRIP_WIDTH), y, width * dice.between(0.3, 1.5), height * dice.between(0.7, 1.2));
    }
  }

  function drawIcons(): void {
    const icons = dice.several(1, 6, () => dice.pick([...ICONS, ' ']));
    write(dice.several(70, 70, () => dice.pick(icons)).join(''), dice.pick(dice.pick(symbolic)), dice.whole(16, 30));
  }

  return (look) => {
    pen.resetTransform();
    pen.globalAlpha = 1;
    pen.clearRect(0, 0, STRIP_WIDTH, STRIP_HEIGHT);
    if (look === 'noise') dice.pick([drawScrawl, drawScrawl, drawShapes, drawIcons])();
    else drawWriting(look);
    const pixels = canvas.data();
    const ink = new Uint8Array(STRIP_WIDTH * STRIP_HEIGHT);
    for (let at = 0; at < ink.length; at++) ink[at] = pixels[4 * at + 3];
    return ink;
  };
}
