import { expect, test } from 'vitest';
import { composeRegions } from '../../server/markdown/page';
import { onePage, render, stream } from '../input/support';
import { analysisOf } from '../support/analysis';

const label = (x, y, text) => `BT /F 10 Tf ${x} ${y} Td (${text}) Tj ET`;
const widget = (x, y, width, height, entries) =>
  `<< /Subtype /Widget /T (at ${x} ${y}) /Rect [${x} ${y - 3} ${x + width} ${y - 3 + height}] /MK << /BC [0] >> /DA (/F 10 Tf 0 g) ${entries} >>`;
const text = (x, y, width, value, entries = '') => widget(x, y, width, 14, `/FT /Tx /V (${value}) ${entries}`);
const tick = (x, y, isOn) =>
  widget(x, y, 11, 11, `/FT /Btn /AS /${isOn ? 'Yes' : 'Off'} /AP << /N << /Yes 5 0 R /Off 6 0 R >> >>`);
const radio = (x, y, name) =>
  widget(x, y, 11, 11, `/Parent << /FT /Btn /Ff 32768 /V /Two >> /AP << /N << /${name} 5 0 R /Off 6 0 R >> >>`);

function form(content, widgets, page = '') {
  const appearances = ['0 0 11 11 re 0 0 m 11 11 l S', '0 0 11 11 re S'].map((path) =>
    stream(path, '/Subtype /Form /BBox [0 0 11 11]'),
  );
  const list = `[${widgets.map((_, at) => `${at + 7} 0 R`).join(' ')}]`;
  return onePage({
    size: '600 800',
    content: content.join('\n'),
    catalogue: `/AcroForm << /NeedAppearances true /Fields ${list} /DR << /Font << /F << /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>`,
    page: `/Annots ${list} ${page}`,
    more: [...appearances, ...widgets],
  });
}

async function markdownOf(pdf) {
  return composeRegions((await analysisOf(pdf)).blocks, { page: 1, tables: 'auto' }).map(({ markdown }) => markdown);
}

test.each(['', '/Rotate 90'])('values stand beside their labels, whole, with "%s"', async (page) => {
  const pdf = form(
    [
      label(60, 660, 'Name: ______________________'),
      label(60, 642, 'Home port'),
      label(60, 624, 'Licence:'),
      label(60, 606, 'Vessel:'),
      label(60, 588, 'Remarks:'),
      label(60, 570, 'Code word:'),
      label(60, 552, 'Left empty:'),
    ],
    [
      text(94, 660, 130, 'Ada *Marsh*'),
      text(200, 642, 130, 'Oban'),
      text(200, 624, 130, 'AB1234', '/Ff 16777216 /MaxLen 6'),
      widget(200, 606, 130, 14, '/FT /Ch /Ff 131072 /V (k) /Opt [[(s) (Sloop)] [(k) (Ketch)]]'),
      text(200, 588, 60, 'Far more than the box can show'),
      text(200, 570, 130, 'secret', '/Ff 8192'),
      text(200, 552, 130, 'unseen', '/F 2'),
    ],
    page,
  );
  expect(await markdownOf(pdf)).toEqual([
    'Name: Ada \\*Marsh\\*',
    'Home port Oban',
    'Licence: AB1234',
    'Vessel: Ketch',
    'Remarks: Far more than the box can show',
    'Code word:',
    'Left empty:',
  ]);
});

test('checkboxes and radio buttons keep their states, with labels on either side', async () => {
  const pdf = form(
    [
      label(76, 660, 'Send me the tide tables'),
      label(76, 646, 'send me offers'),
      label(60, 600, 'Insured'),
      label(60, 560, 'Berths:'),
      label(116, 560, 'One'),
      label(166, 560, 'Two'),
      label(60, 520, 'Yes'),
      label(102, 520, 'No'),
    ],
    [
      tick(60, 660, true),
      tick(60, 646, false),
      tick(200, 600, true),
      radio(100, 560, 'One'),
      radio(150, 560, 'Two'),
      tick(82, 520, false),
      tick(120, 520, true),
    ],
  );
  expect(await markdownOf(pdf)).toEqual([
    '- [x] Send me the tide tables',
    '- [ ] send me offers',
    '- [x] Insured',
    'Berths:',
    '- [ ] One',
    '- [x] Two',
    '- [ ] Yes',
    '- [x] No',
  ]);
});

test('fields in a ruled table stay in their cells', async () => {
  const grid = [0, 1, 2].flatMap((row) =>
    [0, 1, 2].map((column) => `${60 + 120 * column} ${654 - 20 * row} 120 20 re S`),
  );
  const pdf = form(
    [
      ...grid,
      ...['Item', 'Count', 'Aboard'].map((name, at) => label(64 + 120 * at, 660, name)),
      label(64, 640, 'Flares'),
      label(64, 620, 'Oars'),
    ],
    [text(184, 640, 110, '6'), text(184, 620, 110, '2'), tick(304, 640, true), tick(304, 620, false)],
  );
  expect((await markdownOf(pdf)).join('\n')).toMatch(/\| Flares \| 6 \| ☑ \|\n\| Oars \| 2 \| ☐ \|/);
});

test('a picture of the page shows its fields', async () => {
  const pdf = form([], [text(200, 642, 130, 'Oban')]);
  const isBlank = async (withText) => (await render(pdf, { withText })).raster.pixels.every((value) => value === 255);
  expect([await isBlank(true), await isBlank(false)]).toEqual([true, false]);
});
