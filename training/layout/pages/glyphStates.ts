// Follows the two parts of a PDF's state that the product has no use for, and that carry a glyph's label.
import type { OPS } from 'pdfjs-dist';
import type { PDFOperatorList } from 'pdfjs-dist/types/src/display/api';
import { BLACK, codeOf, withCode, type Rgb } from '../typeset/labelCodes';

export interface GlyphState {
  /** The label code in its colour. It means nothing in a document that was not typeset here. */
  code: number;
  /** The id of the marked content that holds it, which the structure tree refers to. */
  mcid?: number;
  isArtifact: boolean;
}

/** Gives the state of each glyph that the operators show, and clears the codes from their colours. */
export function takeGlyphStates({ fnArray, argsArray }: PDFOperatorList, codes: typeof OPS): GlyphState[] {
  const states: GlyphState[] = [];
  const saved: Rgb[] = [];
  const marked: Omit<GlyphState, 'code'>[] = [{ isArtifact: false }];
  let colour = BLACK;
  fnArray.forEach((operator, at) => {
    const args = argsArray[at] as unknown[];
    const outer = marked[marked.length - 1];
    if (operator === codes.save || operator === codes.paintFormXObjectBegin) saved.push(colour);
    if (operator === codes.restore || operator === codes.paintFormXObjectEnd) colour = saved.pop() ?? colour;
    if (operator === codes.setFillRGBColor) {
      const [red, green, blue] = Buffer.from((args[0] as string).slice(1), 'hex');
      colour = [red, green, blue];
      argsArray[at] = [`#${Buffer.from(withCode(colour, 0)).toString('hex')}`];
    }
    if (operator === codes.beginMarkedContent || operator === codes.beginMarkedContentProps) {
      const [tag, id] = args as [string | { name: string }, unknown];
      const isArtifact = outer.isArtifact || (typeof tag === 'string' ? tag : tag.name) === 'Artifact';
      marked.push({ mcid: typeof id === 'number' ? id : outer.mcid, isArtifact });
    }
    if (operator === codes.endMarkedContent && marked.length > 1) marked.pop();
    if (operator === codes.showText) {
      const state = { ...outer, code: codeOf(colour) };
      for (const shown of args[0] as unknown[]) if (typeof shown !== 'number') states.push(state);
    }
  });
  return states;
}
