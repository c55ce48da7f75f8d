import fc from 'fast-check';
import { parseFragment } from 'parse5';
import { composeRegions } from '../../server/markdown/page';

const MARKS = [
  ...'\\`*_~$#>-+|[]()!<&;:=@^. \n"aéx雨。€',
  ...'** __ ~~ $$ 1. 2) amp #36 <script> <b> ](http://a) <!-- --> --- === ``` 😀 [^1] [x] ]: &amp;'.split(' '),
  ...['[ ] ', '[^1]: ', '<http://a.org>', 'http://a.org/', 'www.a.org', 'a@b.org', '    '],
];

/** Printed text that is full of Markdown's marks. */
export const hostile = fc
  .array(fc.constantFrom(...MARKS), { minLength: 1, maxLength: 12 })
  .map((marks) => marks.join(''))
  .filter((text) => text.trim() !== '');

export const collapse = (text) => text.replace(/\s+/g, ' ').trim();
export const cell = (text, styles) => ({ text, styles, header: false, rowSpan: 1, columnSpan: 1 });
export const markdownOf = (content, tables = 'auto') =>
  composeRegions([{ ...content, box: [0, 0, 1, 1], flags: [] }], { page: 1, tables })[0].markdown;

/** The elements and the text that a reader would see, and for each character but spaces, the elements around it. */
export function seenIn(html) {
  const seen = { tags: [], text: '', characters: [] };
  const visit = (node, around) => {
    if (node.nodeName === '#text') {
      seen.text += node.value;
      for (const character of node.value.replace(/\s/g, '')) seen.characters.push({ character, around });
    } else seen.tags.push(node.nodeName);
    node.childNodes?.forEach((child) => visit(child, [...around, node]));
  };
  parseFragment(html).childNodes.forEach((node) => visit(node, []));
  return { ...seen, text: collapse(seen.text) };
}
