import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { cancelled, Failure } from '../../server/util/failure';
import { FieldFinder } from '../../server/tasks/fields/byLabels';
import { formatResults } from '../../server/tasks/formats';
import { pageTextOf } from '../../server/tasks/pageText';
import { TaskRun } from '../../server/tasks/taskRun';
import { lineAt, analysisOf, analyseWith } from '../support/analysis';

const INVOICES = join(__dirname, '../fixtures/invoices');

/** Each value, with a `?` after it where it is flagged as ambiguous. */
async function found(analyses, ...names) {
  const finder = new FieldFinder(names);
  for (const [at, analysis] of analyses.entries()) finder.add(await pageTextOf(at + 1, analysis));
  return names.map((name) => {
    const { value, flags } = finder.field(name);
    return `${value}${flags.some(({ code }) => code === 'ambiguous') ? '?' : ''}`;
  });
}

/** Rows are parted by `;` and cells by `|`. The last cell of each row ends at the right margin. */
function page(rows) {
  return analyseWith(
    rows.split('; ').flatMap((row, at) =>
      row.split('|').map((cell, column, cells) => {
        const x = column > 0 && column === cells.length - 1 ? 950 - 10 * cell.length : 50 + 240 * column;
        return lineAt(x, 100 + 40 * at, cell, 'text-layer');
      }),
    ),
    { sort: 'digital' },
  );
}

test.each(Object.entries(JSON.parse(readFileSync(join(INVOICES, 'expected.json'), 'utf8'))))(
  '%s has its own date and total, with no flag',
  async (file, { Date, Total }) => {
    const [date, total] = await found(
      [await analysisOf(readFileSync(join(INVOICES, file)))],
      'Date',
      'Total|Amount due',
    );
    expect([date, total.replace('€', '')]).toEqual([Date, Total]);
  },
);

test.each([
  ['Total|1,000.00; VAT 20%|200.00; Amount due|1,200.00', '1,200.00'],
  ['Total|1.000,00; Freight|25,00; Packing|5,00; Please pay|1.030,00', '1.030,00'],
  ['Total|100.00; Discount|10.00; Total|90.00; VAT|18.00; Total incl. VAT|108.00', '108.00'],
  ['Total|300.00; Hinges|700.00; Total|700.00; Grand total|1,000.00', '1,000.00'],
  ['Total|550.00; Paid|550.00; Amount due|0.00', '550.00'],
  ['Total|550.00; Deposit received|-200.00; Total due|350.00', '550.00'],
  ['Amount due|$0.00; Desk|$550.00; Invoice total|$550.00', '$550.00'],
  ['Total|100.00; VAT|20.00; Total|120.00; Paid by card|120.00; Balance due|0.00', '120.00'],
  ['Total|80.00; Previous balance|40.00; Amount due|120.00', '80.00'],
  ['Gift card|10.00; Oil change|2.00; Total|12.00; Cash|20.00; Change|8.00', '12.00'],
  ['Total|120.00; VAT included|20.00; Amount due|$120.00', '120.00'],
  ['Subtotal|550.00; Paid|550.00; Amount due|0.00', '0.00?'],
  ['Subtotal|550.00; Deposit|200.00; Total|350.00', '350.00?'],
  ['Total|550.00; Amount due|350.00', '550.00?'],
  ['Total|300.00; Hinges|700.00; Total|700.00', '300.00?'],
  ['Item|Qty|Total; Desk|1|80.00', '80.00?'],
])('the total of %s is %s', async (rows, total) =>
  expect(await found([page(rows)], 'Total|Amount due')).toEqual([total]),
);

test('a grand total on a later page goes before the total of the first', async () =>
  expect(await found([page('Total|300.00'), page('Grand total|900.00')], 'Total')).toEqual(['900.00']));

test('a value that is struck out is passed over', async () => {
  const line = lineAt(50, 100, 'Total: 200.00 350.00', 'text-layer');
  line.words[1].struck = true;
  expect(await found([analyseWith([line])], 'Total')).toEqual(['350.00']);
});

test('names that tell the sums apart get each as it is labelled', async () => {
  const bill = page('Total|100.00; Shipping|5.00; Grand total|105.00; Paid|105.00; Amount due|0.00');
  expect(await found([bill], 'Total', 'Grand total', 'Amount due')).toEqual(['100.00', '105.00', '0.00']);
});

test.each([
  ['Dated: 7 June 2024; Date|Work|Amount; 3 May 2024|Logo|320.00', '7 June 2024'],
  ['Invoice date: 07/06/2024; Date|Who|Miles; 03/05/2024|Ann|12; 09/05/2024|Bo|7', '07/06/2024'],
  ['Date: 3 May 2024; Invoice date: 7 June 2024', '7 June 2024?'],
  ['Date|Description|Amount; 3 May 2024|Logo|320.00', '3 May 2024?'],
  ['Date|Who|Miles; 3 May 2024|Ann|12; 9 May 2024|Bo|7', '3 May 2024?'],
  ['Date|Invoice no|Due date; 3 May 2024|A-17|3 June 2024', '3 May 2024'],
])('the date of %s is %s', async (rows, date) => expect(await found([page(rows)], 'Date')).toEqual([date]));

test.each([
  [cancelled(), 'not read: the run was cancelled'],
  [new Failure('setup', 'the model is missing'), 'not read: the model is missing'],
])('a run that is stopped names the files that it did not read', async (fault, cause) => {
  const pipeline = {
    pagesOf: ({ path }) => (path === 'a.pdf' ? Promise.resolve([1]) : Promise.reject(fault)),
    study: (_job, _page, work) => work({ analysis: page('Total|9.00') }),
  };
  const run = new TaskRun(pipeline, { task: 'fields', names: ['Total'] }, { options: DEFAULT_OPTIONS });
  const groups = ['a.pdf', 'b.pdf', 'c.pdf'].map((path) => [{ path, name: path }]);
  const { results, ...rest } = await run.onAll({ isList: true, groups });
  expect(rest).toEqual({ finished: 1, stoppedBy: fault });
  expect(formatResults(results, 'csv', true).split('\r\n').slice(1)).toEqual([
    'a.pdf,9.00,,',
    `b.pdf,,,${cause}`,
    `c.pdf,,,${cause}`,
    '',
  ]);
});
