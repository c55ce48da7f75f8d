// Reads Markdown back as a renderer would. It serves text that the user may have edited, and the migration of stored results.
import MarkdownIt from 'markdown-it';
import { parseFragment, type DefaultTreeAdapterTypes as Html } from 'parse5';
import { textGridOf, type Cell, type Styled } from '../core/block';
import { footnoteRule, raised } from '../text/footnotes';
import { inlineMaths, MATHS_IN_MARKDOWN } from '../text/text';

/** How text, maths and the tags that matter are spelt in another format. */
export interface Style {
  text(text: string): string;
  maths(source: string): string;
  tags: Record<string, ((inner: string) => string) | undefined>;
}

export const MAX_CELL_SPAN = 1000;
// While the rest is parsed, a formula is its index between two noncharacters.
const FORMULA = /\uFDD3(\d+)\uFDD3/;

const inTildes = (inner: string): string => `~~${inner}~~`;

/**
 * The tag `note` holds a footnote's mark, which must not pass for one more digit of a number.
 * Struck text keeps its tildes, since it must not pass for live text.
 */
export const PLAIN: Style = {
  text: (text) => text,
  maths: (source) => source,
  tags: { br: () => ' ', note: raised, s: inTildes, del: inTildes },
};

/** The spelling of a block's text. */
const TYPED: Style = {
  text: (text) => text,
  maths: (source) => inlineMaths(source.slice(1, -1)),
  tags: {
    sub: (inner) => `$_{${inner}}$`,
    sup: (inner) => `$^{${inner}}$`,
    note: (mark) => (/\p{L}/u.test(mark) ? `$^{${mark}}$` : raised(mark)),
  },
};

const markdownIt = new MarkdownIt({ html: true });
markdownIt.inline.ruler.before('link', 'footnote', footnoteRule('note'));

/** The rendered tree of some Markdown, with the formulas that its text refers to by index. */
interface Rendered<Node = Html.ParentNode> {
  node: Node;
  formulas: string[];
}

function render(markdown: string, as: 'render' | 'renderInline' = 'render'): Rendered {
  const formulas: string[] = [];
  const prose = markdown
    .replaceAll('\uFDD3', '')
    .replace(MATHS_IN_MARKDOWN, (source) => `\uFDD3${formulas.push(source) - 1}\uFDD3`);
  return { node: parseFragment(markdownIt[as](prose)), formulas };
}

function spell({ node, formulas }: Rendered<Html.Node>, style: Style): string {
  if ('value' in node)
    return node.value
      .split(FORMULA)
      .map((piece, at) => (at % 2 ? style.maths(formulas[Number(piece)] ?? '') : style.text(piece)))
      .join('');
  const inner = 'childNodes' in node ? node.childNodes.map((child) => spell({ node: child, formulas }, style)) : [];
  return style.tags[node.nodeName]?.(inner.join('')) ?? inner.join('');
}

export function spellAll(markdown: string, style: Style): string {
  return spell(render(markdown), style).trim();
}

export function codeIn(markdown: string): string | undefined {
  const [token, ...more] = markdownIt.parse(markdown, {});
  return token?.type === 'fence' && more.length === 0 ? token.content.replace(/\n$/, '') : undefined;
}

const attributeOf = ({ attrs }: Html.Element, wanted: string): string | undefined =>
  attrs.find(({ name }) => name === wanted)?.value;

function elementsIn(node: Html.ParentNode, ...names: string[]): Html.Element[] {
  return node.childNodes.flatMap((child) =>
    !('tagName' in child) ? [] : names.includes(child.tagName) ? child : elementsIn(child, ...names),
  );
}

function cellsIn(markdown: string, read: (cell: Rendered) => Pick<Cell, 'text' | 'styles'>): Cell[][] | undefined {
  const { node, formulas } = render(markdown);
  const span = (cell: Html.Element, name: string): number =>
    Math.min(MAX_CELL_SPAN, Math.max(1, Math.floor(Number(attributeOf(cell, name))) || 1));
  const table = elementsIn(node, 'table').at(0);
  return (
    table &&
    elementsIn(table, 'tr').map((row) =>
      elementsIn(row, 'td', 'th').map((cell) => ({
        ...read({ node: cell, formulas }),
        header: cell.tagName === 'th',
        rowSpan: span(cell, 'rowspan'),
        columnSpan: span(cell, 'colspan'),
      })),
    )
  );
}

export function tableIn(markdown: string, style: Style): Cell[][] | undefined {
  return cellsIn(markdown, (cell) => ({ text: spell(cell, style).trim() }));
}

/** The table's cells as plain text, with an entry for every position. */
export function plainRows(markdown: string): string[][] | undefined {
  const rows = tableIn(markdown, PLAIN);
  return rows && textGridOf(rows);
}

/** The cells with their styles, as a block holds them. */
export function styledRowsIn(markdown: string): Cell[][] {
  return cellsIn(markdown, styledText) ?? [];
}

/** The text and the styles of a line of Markdown or of a listing in HTML, as a block holds them. */
export function styledTextIn(markdown: string): Pick<Cell, 'text' | 'styles'> {
  return styledText(render(markdown, markdown.startsWith('<pre>') ? 'render' : 'renderInline'));
}

type Emphasis = Pick<Styled, 'look' | 'struck' | 'link'>;

function styledText({ node: root, formulas }: Rendered): Pick<Cell, 'text' | 'styles'> {
  let text = '';
  const styles: Styled[] = [];
  let last: Emphasis | undefined;
  function visit(node: Html.ChildNode, emphasis: Emphasis | undefined): void {
    if ('tagName' in node && !TYPED.tags[node.tagName]) {
      const inner = within(node, emphasis);
      for (const child of node.childNodes) visit(child, inner);
      return;
    }
    const start = text.length;
    text += spell({ node, formulas }, TYPED);
    if (emphasis && emphasis === last) styles[styles.length - 1].end = text.length;
    else if (emphasis) styles.push({ start, end: text.length, ...emphasis });
    last = emphasis;
  }
  for (const child of root.childNodes) visit(child, undefined);
  return { text, ...(styles.length > 0 && { styles }) };
}

function within(element: Html.Element, outer: Emphasis = {}): Emphasis {
  const { tagName } = element;
  if (tagName === 'a') return { ...outer, link: attributeOf(element, 'href') };
  if (tagName === 's' || tagName === 'del') return { ...outer, struck: true };
  if (tagName === 'code') return { ...outer, look: 'code' };
  if (tagName !== 'em' && tagName !== 'strong') return outer;
  return { ...outer, look: outer.look ? 'boldItalic' : tagName === 'em' ? 'italic' : 'bold' };
}
