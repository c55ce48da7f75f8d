import type { RegionView } from '../server/api/view';
import { actionButton, element } from './dom';
import { t } from './host';
import { renderMarkdown } from './render';

/** Shows the user's version of a region beside the changed source's, each with the button that keeps it. */
export function conflictOf({ markdown, rival = '' }: RegionView, resolve: (keep: 'mine' | 'new') => void): HTMLElement {
  const version = (keep: 'mine' | 'new', name: string, text: string, choice: string): HTMLElement =>
    element(
      'div',
      `version ${keep}`,
      element(
        'div',
        'version-name',
        name,
        actionButton(choice, () => resolve(keep), keep === 'new'),
      ),
      element('div', 'version-text', renderMarkdown(text.trimStart(), '')),
    );
  return element(
    'div',
    'conflict',
    version('mine', t('Your version'), markdown, t('Keep mine')),
    version('new', t('New version'), rival, t('Take new')),
  );
}
