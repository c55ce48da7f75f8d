import { codeIn, plainRows } from '../markdown/readBack';
import { fenceCode } from '../markdown/escape';
import { tableMarkdown } from '../markdown/table';
import { holdsCentreOf, invert, transformBox, type Box } from '../core/geometry';
import type { Reply } from '../api/task';
import type { Chart, TaskFlag } from '../api/taskResult';
import { chartAreas } from './chartAreas';
import { checkNumbers, NUMBER } from './chartNumbers';
import { listed } from './listed';
import { rewriteFlowchart } from './mermaid';
import { notPrinted, placeOf, printedOn, type PageText } from './pageText';
import { cutOut, endingFlags, type Perform, type Sheet } from './sheet';
import { termsOf } from './terms';

/** `box` is on 0..1 of the page as displayed. Without it, each figure is tried. */
export async function readCharts(sheet: Sheet, perform: Perform, box?: Box): Promise<Chart[]> {
  const charts: Chart[] = [];
  for (const area of box ? [transformBox(invert(sheet.analysis.toDisplayed), box)] : chartAreas(sheet)) {
    const reply = await perform({ task: 'chart' }, [cutOut(sheet.raster, area)]);
    const lines = sheet.lines
      .map((line) => ({ ...line, words: line.words.filter((word) => holdsCentreOf(area, word.box)) }))
      .filter(({ words }) => words.length > 0);
    const { flags, ...chart } = chartIn(reply, { ...sheet, lines });
    charts.push({ box: placeOf(sheet, [{ box: area }]), ...chart, flags: [...flags, ...endingFlags(reply)] });
  }
  return charts;
}

/** `printed` holds only the chart's own words. */
function chartIn({ text }: Reply, printed: PageText): Omit<Chart, 'box'> {
  const flowchart = rewriteFlowchart(/```mermaid\n([^]*?)(```|$)/.exec(text)?.[1] ?? codeIn(text) ?? text);
  if (flowchart) {
    const broken: TaskFlag[] = flowchart.isWhole
      ? []
      : [{ code: 'malformed', message: 'A part of the flowchart could not be read, and is left out.' }];
    return {
      markdown: fenceCode(flowchart.source, 'mermaid').text,
      flags: [...broken, ...checkLabels(flowchart.labels, printed)],
    };
  }
  const read = plainRows(text);
  if (!read || read.length < 2)
    return { markdown: '', flags: [{ code: 'omitted', message: 'The model read no chart in this figure.' }] };
  const { rows, flags: numberFlags } = checkNumbers(read, printed);
  const cells = rows.map((row, at) => row.map((own) => ({ text: own, header: at === 0, rowSpan: 1, columnSpan: 1 })));
  // A chart seldom names its one series, or its categories, so the model does.
  const named = (rows[0].length > 2 ? [rows[0].slice(1), ...rows.slice(1)] : rows.slice(1)).flat();
  const flags = [
    ...checkLabels(
      named.filter((own) => !NUMBER.test(own)),
      printed,
    ),
    ...numberFlags,
  ];
  return { markdown: tableMarkdown(cells, false).text, rows, flags };
}

function checkLabels(labels: readonly string[], printed: PageText): TaskFlag[] {
  // A label of two lines may have other words between them.
  const keys = new Set(printedOn(printed).terms.map(({ key }) => key));
  const strange = labels.filter(
    (label) => !termsOf(label).every(({ key }) => keys.has(key)) && !printedOn(printed).findNear(label),
  );
  return strange.length > 0 ? [notPrinted(`The text ${listed(strange)}`, [printed])] : [];
}
