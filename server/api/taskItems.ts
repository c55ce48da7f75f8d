import type { PageBox } from '../core/geometry';
import type { TaskFlag, TaskResult } from './taskResult';
import type { Translate } from './labels';

/** One thing in a task's result that a person may want to look at: a value, a line, a chart, a page or a quotation. */
export interface TaskItem {
  name: string;
  /** Only a field has a value. */
  value?: string | null;
  source: string;
  page?: number;
  box?: PageBox;
  flags: TaskFlag[];
}

export function itemsOf(result: TaskResult, t: Translate): TaskItem[] {
  if (result.task === 'ask') {
    const quotes = result.quotes.map(({ text, ...place }) => ({ name: text, ...place, flags: [] }));
    return [{ source: result.sources[0], ...quotes.at(0), name: t('Answer'), flags: result.flags }, ...quotes];
  }
  const { source } = result;
  switch (result.task) {
    case 'fields':
      return Object.entries(result.fields).map(([name, { value, page, box, flags }]) => {
        return { name, value, source, page: page ?? undefined, box: box ?? undefined, flags };
      });
    case 'spot':
      return result.pages.flatMap(({ number: page, lines }) =>
        lines.map(({ text, box, flags }) => ({ name: text || t('not read'), source, page, box, flags })),
      );
    case 'chart':
      return result.pages.flatMap(({ number: page, charts }) =>
        charts.map(({ box, flags }, at) => ({ name: t('Chart {0}', at + 1), source, page, box, flags })),
      );
    case 'translate':
      return result.pages.map(({ number: page, flags }) => ({ name: t('Translation'), source, page, flags }));
  }
}
