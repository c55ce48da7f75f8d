import type { Content } from './block';
import type { Box, Boxed } from './geometry';
import type { Word } from './lines';
import type { Survey } from './survey';

/** What the page model is told of a survey. Its geometry grounds the model's boxes, and its text is a draft, unless it is trusted. */
export interface Guide {
  /** In reading order. A trusted word needs no reading by the model. */
  lines: (Pick<Word, 'text' | 'box' | 'size'> & { isTrusted?: boolean })[][];
  /** Ink that is not known to be writing. */
  graphics: Box[];
  blocks: (Content & Boxed)[];
}

export function guideOf({ blocks, scene }: Survey, trusts?: (word: Word) => boolean): Guide {
  return {
    lines: blocks.flatMap(({ lines }) =>
      lines.map(({ words }) =>
        words.map((word) => ({ text: word.text, box: word.box, size: word.size, isTrusted: trusts?.(word) })),
      ),
    ),
    graphics: [
      ...scene.graphics,
      ...scene.pictures,
      ...blocks.filter(({ kind }) => kind === 'figure').map(({ box }) => box),
    ],
    blocks: blocks.map((block) => ({ ...block, lines: undefined })),
  };
}
