// Regions that Pagefork adds to a page for what is not printed on it: the name of its file, and those of files that are not read.
import type { PageBlock, Styled } from '../core/block';
import type { AttachmentFacts, NamedFile } from '../core/facts';
import type { PageBox } from '../core/geometry';

const MAX_NAMED = 100;
/** These boxes are on 0..1 of the page, in its corners, where they hide nothing. */
const CORNERS: Record<'top' | 'bottom', PageBox> = { top: [0, 0, 0.03, 0.01], bottom: [0, 0.99, 0.03, 1] };

/** Gives the blocks that go before the page's own, and those that go after. */
export function attachmentBlocks(
  page: number,
  { innerFile, attached = [] }: AttachmentFacts,
): [PageBlock[], PageBlock[]] {
  return [
    innerFile?.firstPage === page ? [titleOf(innerFile.name)] : [],
    attached.length > 0 ? [noteOn(attached)] : [],
  ];
}

/** As code, a name stands apart from the words around it. */
const asCode = (start: number, name: string): Styled => ({ start, end: start + name.length, look: 'code' });

function titleOf(name: string): PageBlock {
  return { kind: 'title', text: name, box: CORNERS.top, reader: 'text-layer', flags: [] };
}

/** The note is a footnote, so that a paragraph or a table goes on past it. */
function noteOn(files: readonly NamedFile[]): PageBlock {
  const styles: Styled[] = [];
  let text = 'Attached, and not read: ';
  for (const { name, problem } of files.slice(0, MAX_NAMED)) {
    if (styles.length > 0) text += ', ';
    styles.push(asCode(text.length, name));
    text += problem ? `${name} (${problem})` : name;
  }
  text += files.length > MAX_NAMED ? `, and ${files.length - MAX_NAMED} more.` : '.';
  const isLoss = files.some(({ problem }) => problem);
  const flags: PageBlock['flags'] = isLoss
    ? [{ code: 'omitted', message: 'Not all files of this portfolio were read.' }]
    : [];
  return { kind: 'footnote', text, styles, box: CORNERS.bottom, reader: 'text-layer', flags };
}
