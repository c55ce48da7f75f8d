import type { Page, Region } from '../server/document/page';
import type { FromPreview, ToPreview } from '../server/protocol';

declare function acquireVsCodeApi(): {
  postMessage(message: FromPreview): void;
  getState(): { scroll: number } | undefined;
  setState(state: { scroll: number }): void;
};

// For a page that could not be rendered, and so has no size.
const A4_RATIO = '210 / 297';
const TOOLTIP_CHARACTERS = 300;

const host = acquireVsCodeApi();
/** By page number. */
const sheets = new Map<number, { image: HTMLImageElement; note: HTMLElement }>();

// Only pages near the view hold their pixels.
const nearView = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      const page = Number((target as HTMLElement).dataset.page);
      host.postMessage({ type: isIntersecting ? 'wantImage' : 'dropImage', page });
      if (!isIntersecting) sheets.get(page)?.image.removeAttribute('src');
    }
  },
  { root: document, rootMargin: '100% 0px' },
);

/** Text from a document only ever becomes a text node or an attribute's value. */
function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function regionBox({ id, kind, box: [left, top, right, bottom], markdown, flags }: Region): HTMLElement {
  const codes = flags.map(({ code }) => code).join(', ');
  const box = element(
    'button',
    codes ? 'region flagged' : 'region',
    element('span', 'label', codes ? `⚠ ${kind}: ${codes}` : kind),
  );
  const percent = (share: number): string => `${share * 100}%`;
  Object.assign(box.style, {
    left: percent(left),
    top: percent(top),
    width: percent(right - left),
    height: percent(bottom - top),
  });
  Object.assign(box.dataset, { id, kind });
  box.title = [...flags.map(({ message }) => message), markdown.slice(0, TOOLTIP_CHARACTERS)].join('\n');
  box.ariaLabel = `${kind}: ${box.title}`;
  box.addEventListener('click', () => host.postMessage({ type: 'reveal', regionId: id }));
  return box;
}

function pageSection({ number, width, height, regions }: Page): HTMLElement {
  const [image, note] = [element('img', ''), element('p', 'note')];
  image.alt = '';
  const sheet = element('div', 'sheet', image, ...regions.map(regionBox));
  sheet.dataset.page = String(number);
  sheet.style.aspectRatio = width > 0 ? `${width} / ${height}` : A4_RATIO;
  sheets.set(number, { image, note });
  nearView.observe(sheet);
  const flagged = regions.filter(({ flags }) => flags.length > 0).length;
  const summary = `Page ${number} · ${regions.length} ${regions.length === 1 ? 'region' : 'regions'}${flagged ? ` · ${flagged} flagged` : ''}`;
  return element('section', '', element('h2', '', summary), note, sheet);
}

window.addEventListener('message', ({ data: message }: MessageEvent<ToPreview>) => {
  if (message.type === 'pages') {
    nearView.disconnect();
    sheets.clear();
    document.querySelector('main')?.replaceChildren(...message.pages.map(pageSection));
    window.scrollTo(0, host.getState()?.scroll ?? 0);
    return;
  }
  const parts = sheets.get(message.page);
  if (!parts) return;
  parts.note.textContent = message.type === 'imageFailed' ? message.message : '';
  if (message.type === 'image') parts.image.src = `data:image/png;base64,${message.base64Png}`;
});
window.addEventListener('scroll', () => host.setState({ scroll: window.scrollY }), { passive: true });
host.postMessage({ type: 'ready' });
