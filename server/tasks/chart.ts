import { codeIn, plainRows } from '../markdown/readBack';
import { fenceCode } from '../markdown/escape';
import { tableMarkdown } from '../markdown/table';
import { uprightBox } from '../core/frame';
import { holdsCentreOf, type PageBox } from '../core/geometry';
import type { Reply } from '../api/task';
import type { Chart, TaskFlag } from '../api/taskResult';
import { chartAreas } from './chartAreas';
import { checkNumbers, NUMBER } from './chartNumbers';
import { listed } from './listed';
import { rewriteFlowchart } from './mermaid';
import { notPrinted, displayedBoxOf, printedOn, type PageText } from './pageText';
import { cutOut, truncationFlags, type RunModel, type TaskPage } from './taskPage';
import { termsOf } from './terms';

/** `box` is on 0..1 of the page as displayed. Without it, each figure that may be a chart is read. */
export async function readCharts(page: TaskPage, runModel: RunModel, box?: PageBox): Promise<Chart[]> {
  const charts: Chart[] = [];
  for (const area of box ? [uprightBox(page.analysis, box)] : chartAreas(page)) {
    const reply = await runModel({ task: 'chart' }, [cutOut(page.raster, area)]);
    const lines = page.lines
      .map((line) => ({ ...line, words: line.words.filter((word) => holdsCentreOf(area, word.box)) }))
      .filter(({ words }) => words.length > 0);
    const { flags, ...chart } = chartIn(reply, { ...page, lines });
    charts.push({ box: displayedBoxOf(page, [{ box: area }]), ...chart, flags: [...flags, ...truncationFlags(reply)] });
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
  const cells = rows.map((row, at) => row.map((cell) => ({ text: cell, header: at === 0, rowSpan: 1, columnSpan: 1 })));
  // A chart seldom names its one series, or its categories, so the model's names for those are not checked.
  const named = (rows[0].length > 2 ? [rows[0].slice(1), ...rows.slice(1)] : rows.slice(1)).flat();
  const labels = named.filter((label) => !NUMBER.test(label));
  const flags = [...checkLabels(labels, printed), ...numberFlags];
  return { markdown: tableMarkdown(cells, false).text, rows, flags };
}

function checkLabels(labels: readonly string[], printed: PageText): TaskFlag[] {
  // Each word is looked for alone, since other words may stand between two lines of a label.
  const keys = new Set(printedOn(printed).terms.map(({ key }) => key));
  const strange = labels.filter(
    (label) => !termsOf(label).every(({ key }) => keys.has(key)) && !printedOn(printed).findNear(label),
  );
  return strange.length > 0 ? [notPrinted(`The text ${listed(strange)}`, [printed])] : [];
}
