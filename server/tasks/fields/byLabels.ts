// Fields without a model: each label is found, and then the value beside or under it.
import { minBy } from '../../util/collections';
import { labelsOf } from '../../api/fieldNames';
import { lettersAndDigits } from '../../text/similarity';
import type { FieldResult, TaskFlag } from '../../api/taskResult';
import { listed } from '../listed';
import { hasUnreadText, placeOf, type PageText } from '../pageText';
import { doubtsAbout, readerOf, spell } from '../phrase';
import type { Entry } from './entries';
import { Form, isLabel } from './form';
import { fitOf, FITS, isRelated, Lexicon, meaningOf, type Fit } from './labels';
import { hundredthsOf, judgeTotal, type Total } from './totals';
import { ambiguous, AMOUNT, valueOf, type Value } from './values';

const MAX_RELATED_LENGTH = 40;

/** More than lies between any two close fits. */
const OUTRANK = FITS.indexOf('numbered');
const CLOSE_FITS: readonly Fit[] = ['exact', 'remarked', 'alike'];

type Role = Total['role'] | 'date';

interface Candidate {
  field: FieldResult & { value: string };
  /** The lowest is taken. */
  rank: number;
  /** A bill has one date and one total, under whichever label, so two values in one role are rivals. */
  role?: Role;
}

function missingField(message: string): FieldResult {
  return { value: null, page: null, box: null, reader: null, flags: [{ code: 'missing', message }] };
}

/** Takes a file's pages one by one, and keeps only what it finds on them. */
export class FieldFinder {
  readonly #lexicon: Lexicon;
  readonly #sought: Map<string, { candidates: Candidate[]; related: Set<string>; isBlank?: true }>;
  #hasUnread = false;

  constructor(names: readonly string[]) {
    this.#lexicon = new Lexicon(names.flatMap(labelsOf));
    this.#sought = new Map(names.map((name) => [name, { candidates: [], related: new Set() }]));
  }

  add(page: PageText): void {
    const form = new Form(page, this.#lexicon);
    this.#hasUnread ||= hasUnreadText(page);
    for (const entry of form.entries.filter(isLabel)) {
      const printed = spell(entry.label).replace(/\s*[:：]$/, '');
      // A label that is known as it stands has no slip.
      const maySlip = readerOf(entry.label) !== 'text-layer' && !this.#lexicon.has(printed);
      for (const [name, sought] of this.#sought) {
        const labels = labelsOf(name);
        const fits = labels.map((label) => fitOf(label, printed, maySlip));
        const fit = FITS.find((own) => fits.includes(own));
        const value = fit && valueAt(form, entry, printed, fit);
        if (value) {
          const rank = FITS.indexOf(fit) + fits.indexOf(fit) / labels.length;
          const isJudged = CLOSE_FITS.includes(fit) && !isAmbiguous(value) && this.#asksForWhole(name);
          const { role, isWhole, ...judged }: Judged = isJudged ? judge(form, printed, value) : value;
          sought.candidates.push({ field: fieldOf(page, judged), rank: rank - (isWhole ? OUTRANK : 0), role });
        } else if (fit && fit !== 'numbered') sought.isBlank = true;
        else if (printed.length < MAX_RELATED_LENGTH && isRelated(labels[0], printed)) sought.related.add(printed);
      }
    }
  }

  field(name: string): FieldResult {
    const { candidates, related, isBlank } = this.#sought.get(name)!;
    const costOf = ({ rank, field }: Candidate): number => rank + (isAmbiguous(field) ? OUTRANK : 0);
    const best = minBy(candidates, costOf);
    if (!best) {
      const notes = [
        isBlank ? 'The label has no value.' : 'The label was not found.',
        !isBlank && related.size > 0 && `There is ${listed([...related])}.`,
        this.#hasUnread && 'Some writing was not read.',
      ];
      return missingField(notes.filter(Boolean).join(' '));
    }
    const isRival = (other: Candidate): boolean =>
      best.role && other.role === best.role
        ? !areSame(other.field.value, best.field.value)
        : costOf(other) === costOf(best) && lettersAndDigits(other.field.value) !== lettersAndDigits(best.field.value);
    const rivals = candidates.filter(isRival).map(({ field }) => field.value);
    const flags = rivals.length > 0 ? [ambiguous(`The label comes again, with ${listed(rivals)}.`)] : [];
    return { ...best.field, flags: [...best.field.flags, ...flags] };
  }

  /**
   * Whether a name asks for the bill's own date or total. One that asks for the amount due, or names its label closely,
   * means that label. So does each of two names that tell such labels apart.
   */
  #asksForWhole(name: string): boolean {
    const meaning = labelsOf(name).map(meaningOf).find(Boolean);
    if (meaning !== 'total' && meaning !== 'date') return false;
    const closer = meaning === 'total' ? 'finalTotal' : 'issueDate';
    const others = [...this.#sought.keys()].filter((other) => other !== name).flatMap(labelsOf);
    return !others.some((other) => meaningOf(other) === closer);
  }
}

function isAmbiguous({ flags }: Pick<FieldResult, 'flags'>): boolean {
  return flags.some(({ code }) => code === 'ambiguous');
}

/** One amount may be printed once with its currency and once without. */
function areSame(a: string, b: string): boolean {
  return AMOUNT.test(a) && AMOUNT.test(b)
    ? hundredthsOf(a) === hundredthsOf(b)
    : lettersAndDigits(a) === lettersAndDigits(b);
}

/** `isWhole` says that the value is shown to be the whole bill's, so that it goes before those of closer labels. */
type Judged = Value & { role?: Role; isWhole?: boolean };

function judge(form: Form, printed: string, value: Value): Judged {
  const meaning = meaningOf(printed);
  if (meaning === 'date' || meaning === 'issueDate')
    return { ...value, role: 'date', isWhole: meaning === 'issueDate' };
  if (!meaning || !AMOUNT.test(spell(value.lines[0]))) return value;
  const { role, amount = value.lines[0] } = judgeTotal(form, printed, value.lines[0]);
  const doubts = role === 'balance' ? [ambiguous('This is what is left to pay, and may not be the total.')] : [];
  return { lines: [amount], flags: [...value.flags, ...doubts], role, isWhole: role === 'final' };
}

function valueAt(form: Form, entry: Entry, printed: string, fit: Fit): Value | undefined {
  const found = valueOf(form, entry);
  if (!found) return undefined;
  const value = found.lines.map(spell).join('\n');
  // "Invoice" is also a title, and what stands near it is no number of the invoice.
  if (fit === 'numbered' && !(/\d/.test(value) && (entry.isMarked || entry.value.length > 0 || /^\S+$/.test(value))))
    return undefined;
  // "Issued" and "Dated" also lead a place or a name.
  if (meaningOf(printed) === 'issueDate' && fit === 'alike' && !/\d/.test(value)) return undefined;
  if (lettersAndDigits(value) === '' && !/[☐☑☒✓✔]/.test(value)) return undefined;
  const slip: TaskFlag[] = fit === 'slipped' ? [{ code: 'uncertain', message: `The label reads "${printed}".` }] : [];
  return { ...found, flags: [...found.flags, ...slip] };
}

function fieldOf(page: PageText, { lines, flags }: Value): Candidate['field'] {
  const letters = lines.flat();
  return {
    value: lines.map(spell).join('\n'),
    page: page.number,
    box: placeOf(page, letters),
    reader: readerOf(letters),
    flags: [...flags, ...doubtsAbout(letters)],
  };
}
