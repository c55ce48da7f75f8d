// Draws labelled pages side by side, to check them by eye.
import { createCanvas, type SKRSContext2D } from '@napi-rs/canvas';
import { boxAround, heightOf, widthOf, type Box } from '../../../server/core/geometry';
import { wordsOf } from '../../../server/core/lines';
import { groupBy } from '../../../server/util/collections';
import type { Example, LabelKind } from '../labels';

// The side of a page's square, in pixels, and the squares in a row.
const SIDE = 660;
const COLUMNS = 3;

const COLOURS: Record<LabelKind, string> = {
  title: '#c000c0',
  heading: '#e00000',
  text: '#202020',
  list: '#008000',
  caption: '#e07000',
  footnote: '#805020',
  code: '#008090',
  formula: '#7030e0',
  table: '#0040ff',
  figure: '#90a000',
  furniture: '#ff50a0',
  lineNumber: '#00c0a0',
  body: '#607080',
};

/** Gives a PNG. An unlabelled word is on yellow, and each region has its kind and its number. */
export function contactSheet(examples: readonly Example[]): Buffer {
  const canvas = createCanvas(SIDE * Math.min(COLUMNS, examples.length), SIDE * Math.ceil(examples.length / COLUMNS));
  const pen = canvas.getContext('2d');
  pen.fillStyle = '#999';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  examples.forEach((example, at) => {
    const scale = (SIDE - 4) / Math.max(example.primitives.width, example.primitives.height);
    pen.setTransform(scale, 0, 0, scale, SIDE * (at % COLUMNS), SIDE * Math.floor(at / COLUMNS));
    drawPage(pen, example);
  });
  return canvas.toBuffer('image/png');
}

function drawPage(pen: SKRSContext2D, { primitives, labels, figures = [], template }: Example): void {
  const fill = (colour: string, boxes: readonly Box[]): void => {
    pen.fillStyle = colour;
    for (const box of boxes) pen.fillRect(box[0], box[1], widthOf(box), heightOf(box));
  };
  const outline = (colour: string, box: Box, name: string): void => {
    pen.strokeStyle = pen.fillStyle = colour;
    pen.strokeRect(box[0], box[1], widthOf(box), heightOf(box));
    pen.font = '15px DejaVu Sans';
    pen.fillText(name, box[2] + 2, box[1] + 10);
  };
  fill('#fff', [[0, 0, primitives.width, primitives.height]]);
  fill('#00000014', [...primitives.fills, ...primitives.pictures]);
  fill('#00000040', [...primitives.graphics, ...primitives.rules.across, ...primitives.rules.down]);
  const words = wordsOf(primitives.lines).map((word, at) => ({ ...word, label: labels[at] }));
  for (const { text, box, baseline, size, bold, label } of words) {
    if (!label) fill('#ffee00', [box]);
    pen.fillStyle = COLOURS[label?.kind ?? 'text'];
    pen.font = `${bold ? 'bold ' : ''}${size}px DejaVu Sans`;
    pen.fillText(text, box[0], baseline, widthOf(box));
  }
  for (const [region, members] of groupBy(words, ({ label }) => label?.region)) {
    if (region === undefined) continue;
    const { kind } = members[0].label!;
    outline(COLOURS[kind], boxAround(members), `${kind.slice(0, 4)} ${region}`);
    for (const [cell, own] of groupBy(members, ({ label }) => label?.cell))
      if (cell) outline('#0040ff60', boxAround(own), '');
  }
  for (const { box, region } of figures) outline(COLOURS.figure, box, `figu ${region}`);
  outline('#000', [0, 8, 0, 8], template);
}
