import { BYTE_ORDER_MARK, csvOf } from '../markdown/csv';
import { escapeHeading, escapeInline } from '../markdown/escape';
import type { TaskFlag, TaskFormat, TaskResult } from '../api/taskResult';

/** `isList` makes the JSON an array, and names each file in Markdown, however many there turn out to be. */
export function formatResults(results: readonly TaskResult[], format: TaskFormat, isList: boolean): string {
  if (format === 'csv') return BYTE_ORDER_MARK + csvOf(fieldRows(results));
  if (format === 'md')
    return results
      .flatMap((result) => paragraphsOf(result, isList))
      .filter(Boolean)
      .map((text) => `${text}\n`)
      .join('\n');
  const json = JSON.stringify(isList ? results : results[0], null, 2);
  // A box reads better on one line.
  return `${json.replace(/\[\n[\d\s.,e-]+\]/g, (box) => box.replace(/\s+/g, '').replaceAll(',', ', '))}\n`;
}

function fieldRows(results: readonly TaskResult[]): string[][] {
  const withFields = results.filter((result) => result.task === 'fields');
  const names = Object.keys(withFields.at(0)?.fields ?? {});
  const rows = withFields.map(({ source, fields, failures }) => [
    source,
    ...names.map((name) => fields[name].value ?? ''),
    names.flatMap((name) => fields[name].flags.map(({ message }) => `${name}: ${message}`)).join('\n'),
    failures.join('\n'),
  ]);
  return [['File', ...names, 'To check', 'Error'], ...rows];
}

function partsOf(result: TaskResult): { number: number; markdown: string; flags: TaskFlag[] }[] {
  if (result.task !== 'chart') return result.task === 'translate' ? result.pages : [];
  return result.pages.flatMap(({ number, charts }) => charts.map((chart) => ({ number, ...chart })));
}

function paragraphsOf(result: TaskResult, isNamed: boolean): string[] {
  const note = (text: string): string => `> ${escapeInline(text).text}`;
  const notes = (flags: readonly TaskFlag[]): string[] => flags.map(({ message }) => note(`To check: ${message}`));
  const failures = result.failures.map((failure) => note(`Not read: ${failure}`));
  if (result.task === 'ask') {
    const quotes = result.quotes.map(
      ({ text, source, page }) => `- ${escapeInline(`"${text}" (${source}, page ${page})`).text}`,
    );
    return [result.markdown, ...notes(result.flags), quotes.length > 0 ? '---' : '', quotes.join('\n'), ...failures];
  }
  const parts = partsOf(result);
  return [
    isNamed ? `# ${escapeHeading(result.source).text}` : '',
    ...parts.flatMap(({ number, markdown, flags }) => [
      parts.length > 1 ? `<!-- Page ${number} -->` : '',
      markdown,
      ...notes(flags),
    ]),
    ...failures,
  ];
}
