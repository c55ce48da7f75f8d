// Renders Markdown. The text is untrusted, so nothing in it can run, load or link to a command.
import mathsPlugin from '@vscode/markdown-it-katex';
import DOMPurify from 'dompurify';
import katex from 'katex';
import MarkdownIt from 'markdown-it';
import { footnoteRule } from '../server/text/footnotes';
import { MATHS_IN_MARKDOWN } from '../server/text/text';
import { element } from './dom';
import { model } from './model';

const TAGS =
  'a b blockquote br caption code del em h1 h2 h3 h4 h5 h6 hr i img kbd li ol p pre s strong sub sup table tbody td tfoot th thead tr u ul var';
const SAFE_LINK = /^(https?|mailto):/i;
const FIGURE = /^[^:/\\]+\.assets\/[^:\\]+$/;
/** The limits keep a hostile formula from hanging the preview or covering it. */
const KATEX_LIMITS = { maxExpand: 2000, maxSize: 50 };
const KATEX_OPTIONS = {
  ...KATEX_LIMITS,
  throwOnError: false,
  strict: 'ignore' as const,
  errorColor: 'var(--vscode-errorForeground)',
};

// The package is CommonJS, and a bundler may or may not unwrap its default export.
const plugin = (mathsPlugin as unknown as { default?: typeof mathsPlugin }).default ?? mathsPlugin;
const markdownIt = new MarkdownIt({ html: true }).use(plugin as never);
const { escapeHtml } = markdownIt.utils;
const { rules } = markdownIt.renderer;

// Maths is drawn after the cleaning, which would strip KaTeX's styles. Until then it waits in a <var>.
rules.math_inline = (tokens, at) => `<var title="inline">${escapeHtml(tokens[at].content)}</var>`;
rules.math_block = rules.math_inline_block = (tokens, at) =>
  `<var title="block">${escapeHtml(tokens[at].content)}</var>`;
// markdown-it leaves the cells of an HTML table alone, so their maths is found here.
rules.html_block = (tokens, at) =>
  tokens[at].content.replace(
    MATHS_IN_MARKDOWN,
    (maths) => `<var title="inline">${maths.replace(/^\$+|\$+$/g, '')}</var>`,
  );
markdownIt.inline.ruler.before('link', 'footnote', footnoteRule('sup'));
markdownIt.validateLink = (url) => SAFE_LINK.test(url) || !/^[^/?#]*:/.test(url);

/** `version` changes with the figures' files. Without it, they are not written yet. */
export function renderMarkdown(markdown: string, version: string | undefined): DocumentFragment {
  // The fragment is inert until it is put in the page, so its images are not fetched before they are checked.
  const fragment = DOMPurify.sanitize(markdownIt.render(markdown), {
    ALLOWED_TAGS: TAGS.split(' '),
    ALLOWED_ATTR: ['alt', 'colspan', 'href', 'rowspan', 'src', 'start', 'title'],
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  })!;
  for (const link of fragment.querySelectorAll('a'))
    if (!SAFE_LINK.test(link.getAttribute('href') ?? '')) link.replaceWith(...link.childNodes);
  for (const image of fragment.querySelectorAll('img')) {
    const path = image.getAttribute('src') ?? '';
    if (version !== undefined && FIGURE.test(path))
      image.setAttribute('src', `${model.folder}/${path}?${encodeURIComponent(version)}`);
    else image.replaceWith(element('span', 'placeholder', image.alt));
  }
  for (const maths of fragment.querySelectorAll('var[title]')) {
    const drawn = element('span', 'maths');
    const displayMode = maths.getAttribute('title') === 'block';
    try {
      katex.render(maths.textContent, drawn, { ...KATEX_OPTIONS, displayMode });
    } catch {
      drawn.textContent = maths.textContent;
    }
    maths.replaceWith(drawn);
  }
  for (const block of fragment.children) block.setAttribute('dir', 'auto');
  return fragment;
}
