import { describeProgress, shareDone } from '../server/api/progress';
import type { ViewSummary } from '../server/api/view';
import { element, icon } from './dom';
import { post, t } from './host';

type Action = 'parse' | 'resume' | 'cancel';

const symbol = element('span', 'symbol');
const words = element('span', 'words');
const bar = element('div', 'bar');
const button = element('button', 'action');
/** Screen readers get this shorter status, so that they don't announce every token. */
export const announcer = Object.assign(element('span', 'unseen'), { role: 'status' });

/** The banner says what is being done, or offers what to do. It lies at the foot, so that the pages never jump. */
export const banner = Object.assign(element('div', 'banner', bar, symbol, words, button), { hidden: true });

function messageOf(summary: ViewSummary): [icon: string, text: string, action?: [Action, string]] | undefined {
  const { progress, problem, sourceChanged, parsed, pageCount } = summary;
  if (progress) return ['loading codicon-modifier-spin', describeProgress(progress, t), ['cancel', t('Cancel')]];
  if (problem) return ['error', t('The source file cannot be shown: {0}.', t(problem))];
  if (sourceChanged)
    return ['warning', t('The source file has changed since it was parsed.'), ['parse', t('Parse again')]];
  if (parsed === 0) return ['info', t('This file is not parsed yet.'), ['parse', t('Parse to Markdown')]];
  if (parsed < pageCount)
    return ['info', t('{0} of {1} pages are parsed.', parsed, pageCount), ['resume', t('Parse the rest')]];
  return undefined;
}

export function updateBanner(summary: ViewSummary): void {
  const [name = '', text = '', action] = messageOf(summary) ?? [];
  const { progress } = summary;
  banner.hidden = text === '';
  if (symbol.dataset.name !== name) symbol.replaceChildren(icon(name));
  symbol.dataset.name = name;
  words.textContent = words.title = text;
  bar.style.width = `${progress ? 100 * shareDone(progress) : 0}%`;
  button.hidden = !action;
  button.classList.toggle('secondary', action?.[0] === 'cancel');
  if (action && button.textContent !== action[1]) button.textContent = action[1];
  button.onclick = () => action && post({ type: 'run', action: action[0] });

  const doing = progress?.page ? t('Page {0}', progress.page.number) : t('reading');
  const saying = progress ? doing : text || t('Finished.');
  if (announcer.textContent !== saying) announcer.textContent = saying;
}
