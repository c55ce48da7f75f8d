/** People expect a converter to take these, so one that is passed over is named. */
const OTHER_DOCUMENTS: [names: RegExp, advice: string][] = [
  [/\.(doc[xm]?|odt|rtf|pages|wps)$/i, 'word processor files are not read; save it as PDF'],
  [/\.(pp[ts]x?|pptm|odp)$/i, 'presentations are not read; save it as PDF'],
  [/\.(xls[xmb]?|ods|numbers)$/i, 'spreadsheets are not read; save it as CSV or PDF'],
  [/\.(epub|mobi|azw3|djvu?|o?xps|ofd)$/i, 'this kind of document is not read; convert it to PDF'],
  [/\.(eml|msg)$/i, 'emails are not read; print it to PDF, or save its attachments'],
];

/** Tells what to do with a document of a type that is not read. The lock file of an open one is no document. */
export function adviceOnType(path: string): string | undefined {
  return /(^|[/\\])~\$[^/\\]*$/.test(path) ? undefined : OTHER_DOCUMENTS.find(([names]) => names.test(path))?.[1];
}
