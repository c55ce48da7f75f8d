import type { Content } from './block';
import { isDoubtful } from './doubtfulWords';
import type { Box, Boxed } from './geometry';
import { isUnread, type Word } from './lines';
import type { PageAnalysis } from './analysis';

type HintedWord = Pick<Word, 'text' | 'box' | 'size' | 'layerText'> & { isTrusted?: boolean };

/** What the model is expected to write for a word. A scan's OCR layer stands in for OCR's doubtful words, and for unread ink. */
export const draftedText = ({ text, layerText }: HintedWord): string => layerText ?? text;

/** What the page model is told of an analysis. Its geometry grounds the model's boxes, and its text is a draft, unless it is trusted. */
export interface LayoutHints {
  /** The lines in reading order. A trusted word needs no reading by the model. */
  lines: HintedWord[][];
  /** Ink that is not known to be writing. */
  graphics: Box[];
  blocks: (Content & Boxed)[];
}

export function layoutHintsOf({ blocks, primitives }: PageAnalysis, trusts?: (word: Word) => boolean): LayoutHints {
  return {
    lines: blocks.flatMap(({ lines }) =>
      lines.map(({ words }) =>
        words.map((word) => ({
          text: word.text,
          box: word.box,
          size: word.size,
          layerText: word.layerText && (isUnread(word) || isDoubtful(word)) ? word.layerText : undefined,
          isTrusted: trusts?.(word),
        })),
      ),
    ),
    graphics: [
      ...primitives.graphics,
      ...primitives.pictures,
      ...blocks.filter(({ kind }) => kind === 'figure').map(({ box }) => box),
    ],
    blocks: blocks.map((block) => ({ ...block, lines: undefined })),
  };
}
