import type { Cell } from './block';

/** Pixels on a page's longer side. It is enough for OCR, and figures are cut out at this size. */
export const FULL_SIDE = 2048;

/** The lowest probability at which a model's word, or a number, needs no flag. */
interface Thresholds {
  word: number;
  number: number;
}

/** What the renderer and the check know of a page model. They know nothing else of its family. */
export interface ModelProfile {
  /** The scripts that the model reads, as Unicode names them. */
  scripts: readonly string[];
  /** Whether it is worth asking about writing that OCR can make nothing of. */
  readsHandwriting: boolean;
  /** A page is rendered for the model with this many pixels on its longer side. */
  pageSide: number;
  /** These are probabilities of the least likely token of a word. */
  confidence: {
    /** From this on, the model's word may overrule a doubtful one of the OCR engine's. */
    sure: number;
    /** These apply where nothing else has read the text, and the model has read it once. */
    readOnce: Thresholds;
    /** These apply where a second reading by the model has the same word. */
    readTwice: Thresholds;
    /** Where two readings differ in a word, the one that is surer by this much wins without a flag. */
    lead: number;
  };
  /** The check undoes the model's known habits with these, before it compares a reading with the evidence. */
  repairs: {
    /** `printed` is the same region's text from the text layer or the OCR engine. */
    text(read: string, printed: string): string;
    /** For a region that nothing else has read, whose ink shows `wordCount` words. */
    textOfInk(read: string, wordCount: number): string;
    formula(latex: string): string;
    /** Whether the model is known to take something else, which these rows look like, for a table. */
    isFalseTable(rows: readonly Cell[][]): boolean;
  };
}

/** The defaults that each model's profile starts from. A draft that no model has read is checked with them too. */
export const BASE_PROFILE: ModelProfile = {
  scripts: ['Latin'],
  readsHandwriting: true,
  pageSide: FULL_SIDE,
  confidence: {
    sure: 0.9,
    readOnce: { word: 0.2, number: 0.6 },
    readTwice: { word: 0.12, number: 0.3 },
    lead: 0.2,
  },
  repairs: { text: (read) => read, textOfInk: (read) => read, formula: (latex) => latex, isFalseTable: () => false },
};
