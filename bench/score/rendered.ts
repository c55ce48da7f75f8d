// Markdown as a reader sees it, so that links, emphasis and escapes cost a parser nothing.
import MarkdownIt from 'markdown-it';
import { parseFragment, type DefaultTreeAdapterTypes as Html } from 'parse5';

const MARKDOWN = new MarkdownIt('commonmark', { html: true }).enable(['table', 'strikethrough']);

/** Its three groups are the three ways to mark LaTeX. */
export const FORMULA = /(?<!\\)\$\$(.+?)\$\$|(?<!\\)\$([^$\n]+?)\$|\\\((.+?)\\\)/gs;

export function rendered(markdown: string): Html.DocumentFragment {
  return parseFragment(MARKDOWN.render(markdown).replaceAll('<br>', ' '));
}

/** Finds the elements at any depth, in document order. */
export function elementsNamed(parent: Html.ParentNode, name: RegExp): Html.Element[] {
  return parent.childNodes.flatMap((child) =>
    'tagName' in child ? [...(name.test(child.tagName) ? [child] : []), ...elementsNamed(child, name)] : [],
  );
}

export function textContent(node: Html.Node): string {
  return 'value' in node ? node.value : 'childNodes' in node ? node.childNodes.map(textContent).join('') : '';
}

/** Gives the text with plain quotes and dashes, and single spaces. */
export function normalised(text: string): string {
  return text
    .normalize('NFC')
    .replace(/[‘’‚]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[–—‑‒−]/g, '-')
    .replaceAll('\u00B5', '\u03BC')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The numbers of lists and the labels of footnotes count as text, since the page prints them. */
export function shownText(markdown: string): string {
  const numbered = markdown.replace(/^(\s*\d+)([.)]) /gm, '$1\\$2 ').replace(/^\[\^([^\]]+)\]:/gm, '$1');
  return normalised(textContent(rendered(numbered)));
}
