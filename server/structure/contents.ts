import { isHeading } from '../core/page';
import { plainText, type PageNode, type RegionNode } from './nodes';

const CONTENTS = /^(?:(?:table of )?contents|inhalt(?:sverzeichnis)?|sommaire|table des matières|[íi]ndice|目 ?录):?$/i;
// These head lists of their own.
const LIST_OF = /^(?:(?:list|table) of )?(?:figures|tables|illustrations)\b/i;
const ENTRY = /^.{0,200}\p{L}.{0,200}[ .](?:\d{1,4}|[ivxl]{1,6})$/u;

/** Whether the heading only groups the entries of a table of contents, as the name of a part does. */
export function isInContents(heading: RegionNode, { nodes }: PageNode): boolean {
  const isEntry = (node: RegionNode): boolean => node.kind !== 'table' && ENTRY.test(plainText(node));
  const isParagraph = (node: RegionNode): boolean =>
    !isEntry(node) && !isHeading(node) && (node.features?.lines !== 1 || plainText(node).endsWith('.'));
  const at = nodes.indexOf(heading);
  if (at + 1 === nodes.length || !isEntry(nodes[at + 1]) || LIST_OF.test(plainText(heading))) return false;
  const start = nodes.findLastIndex((node, index) => index < at && isParagraph(node)) + 1;
  return nodes.slice(start, at).some((node) => CONTENTS.test(plainText(node)));
}
