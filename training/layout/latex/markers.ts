// TeX writes each label's code into the page's content as a marker, and `paintMarkers` turns the markers into colours.
// So a class keeps its own colours, and they cannot be mistaken for codes.
import { BLACK, FIXED_CODES, withCode } from '../typeset/labelCodes';
import type { Rgb } from '../typeset/labelCodes';

/** Comes before the class, and keeps the PDF uncompressed whatever the class asks for. */
export const PLAIN_PDF = String.raw`\pdfcompresslevel=0 \pdfobjcompresslevel=0
\newcount\pdfcompresslevel \newcount\pdfobjcompresslevel`;

/**
 * `\PfNext` gives its code to the paragraphs that follow, with the numbers and bullets that the class puts before them.
 * `\PfHere` changes the code inside a paragraph, and `\PfJoin` does so from the paragraph's start, for a run-in heading.
 * Between `\PfPush` and `\PfPop` is a float or a note, after which the interrupted paragraph goes on.
 */
export const MARKER_MACROS = String.raw`
\protected\def\pf@mark#1{\pdfliteral direct{@#1}}
\protected\def\PfNext#1{\gdef\pf@paragraph{\pf@mark{paragraph #1}}}
\protected\def\PfHere#1{\ifvmode\leavevmode\fi\pf@mark{here #1}}
\protected\def\PfJoin#1{\leavevmode\pf@mark{join #1}}
\protected\def\PfPush{\pf@mark{push 0}}
\protected\def\PfPop{\pf@mark{pop 0}}
\protected\def\PfNote#1#2{{\def\pf@paragraph{\pf@mark{note #1}}\footnote{\pf@mark{note #1}#2\pf@mark{endnote 0}}}}
\PfNext0
\AddToHook{para/begin}{\pf@paragraph}
\AddToHook{begindocument/end}{\interfootnotelinepenalty\@M \let\pf@outputpage\@outputpage
\let\pf@number\LineNumber \def\LineNumber{\pf@mark{note ${FIXED_CODES.lineNumber}}\pf@number\pf@mark{endnote 0}}
\def\@outputpage{\setbox\@outputbox\vbox{\pf@mark{body 0}\box\@outputbox\pf@mark{margin 0}}\pf@outputpage}}`;

const TOKEN =
  /^@([a-z]+) (\d+)$|\[-?\d*\(.*?\)-?\d*\]TJ|(?<=\s)(?:(?:[\d.]+ ){4}k|(?:[\d.]+ ){3}rg|[\d.]+ g|q|Q)(?=\s)/gm;

function colourOf(operator: string): Rgb {
  const values = operator.split(' ').slice(0, -1).map(Number);
  const channel = (at: number): number =>
    Math.round(255 * (values.length === 4 ? (1 - values[at]) * (1 - values[3]) : (values[at] ?? values[0])));
  return [channel(0), channel(1), channel(2)];
}

/** Follows the markers through a document, since a paragraph runs on from one page to the next. */
class Painter {
  #code = FIXED_CODES.unknown;
  #note: number | undefined;
  readonly #interrupted: number[] = [];

  page(content: string): string {
    const codes = this.#codes(content);
    const saved: Rgb[] = [];
    const fill = (colour: Rgb): string => `${colour.map((value) => (value / 255).toFixed(4)).join(' ')} rg`;
    let colour = BLACK;
    let shown = 0;
    return content.replace(TOKEN, (token) => {
      if (token[0] === '@') return '';
      if (token[0] === '[') return ` ${fill(withCode(colour, codes[shown++]))} ${token} ${fill(colour)} `;
      if (token === 'q') saved.push(colour);
      else colour = token === 'Q' ? (saved.pop() ?? BLACK) : colourOf(token);
      return token;
    });
  }

  /** Gives a code for each operator that shows text. */
  #codes(content: string): number[] {
    const codes: number[] = [];
    const outside = content.includes('@body') ? FIXED_CODES.furniture : FIXED_CODES.unknown;
    let inBody = false;
    let paragraphStart = 0;
    for (const [token, marker, digits] of content.matchAll(TOKEN)) {
      if (token[0] === '[') codes.push(inBody ? (this.#note ?? this.#code) : outside);
      if (marker === 'body' || marker === 'margin') inBody = marker === 'body';
      if (marker === 'body' || marker === 'paragraph') paragraphStart = codes.length;
      if (!inBody) continue;
      if (marker === 'join') codes.fill(Number(digits), paragraphStart);
      if (marker === 'paragraph' || marker === 'here' || marker === 'join') this.#code = Number(digits);
      if (marker === 'push') this.#interrupted.push(this.#code);
      if (marker === 'pop') this.#code = this.#interrupted.pop() ?? FIXED_CODES.unknown;
      if (marker === 'note') this.#note = Number(digits);
      if (marker === 'endnote') this.#note = undefined;
    }
    return codes;
  }
}

/** Takes an uncompressed file of pdfTeX's, whose pages' contents lie in the order of the pages. */
export function paintMarkers(pdf: Buffer): Uint8Array {
  const file = pdf.toString('latin1');
  const tableAt = file.lastIndexOf('\nxref\n') + 1;
  const table = file.slice(tableAt, file.lastIndexOf('startxref'));
  const entry = /^\d{10}(?= \d{5} n)/gm;
  const offsets = [...new Set(table.match(entry)?.map(Number))].sort((a, b) => a - b);
  const contents = new Set([...file.matchAll(/^\/Contents (\d+) 0 R/gm)].map((match) => Number(match[1])));
  const painter = new Painter();
  const moved = new Map<number, number>();
  let painted = file.slice(0, offsets[0]);
  offsets.forEach((offset, at) => {
    let object = file.slice(offset, offsets[at + 1] ?? tableAt);
    if (contents.has(parseInt(object))) {
      const stream = painter.page(
        object.slice(object.indexOf('stream') + 'stream'.length, object.lastIndexOf('endstream')),
      );
      object = `${parseInt(object)} 0 obj\n<< /Length ${stream.length - 1} >>\nstream${stream}\nendstream\nendobj\n`;
    }
    moved.set(offset, painted.length);
    painted += object;
  });
  const newTable = table.replace(entry, (offset) => String(moved.get(Number(offset))).padStart(offset.length, '0'));
  return new Uint8Array(Buffer.from(`${painted}${newTable}startxref\n${painted.length}\n%%EOF\n`, 'latin1'));
}
