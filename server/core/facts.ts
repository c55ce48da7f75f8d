/** What a file says about a page, beside what is drawn on it. All of its text is untrusted. */
export interface PageFacts {
  /** The printed page number, such as `iv`, where the file gives one. */
  label?: string;
  /** The bookmarks that point to this page. `level` counts from 1, and `top` is on 0..1 of the page as displayed. */
  bookmarks: { title: string; level: number; top?: number }[];
  /** The H1 to H6 elements of a tagged PDF. */
  taggedHeadings: { text: string; level: number }[];
}

/** An attached file. Its name is one line of untrusted text. */
export interface NamedFile {
  name: string;
  /** Why it is not read, where it is one of a portfolio's files. */
  problem?: string;
}

/** What a page has to do with attached files. */
export interface AttachmentFacts {
  /** The file of a portfolio that the page is from. `firstPage` counts among the portfolio's pages. */
  innerFile?: { name: string; firstPage: number };
  /** The files that are not read, and are to be named on this page. */
  attached?: NamedFile[];
}
