// Finds fields without a model: first each label, and then the value beside or under it.
import { minBy } from '../../util/collections';
import { labelsOf } from '../../api/fieldNames';
import { lettersAndDigits } from '../../text/similarity';
import type { FieldResult, TaskFlag } from '../../api/taskResult';
import { listed } from '../listed';
import { hasUnreadText, displayedBoxOf, type PageText } from '../pageText';
import { flagsOf, readerOf, spell } from '../phrase';
import type { FormEntry } from './entries';
import { Form, isLabel } from './form';
import { fitOf, FITS, isRelated, Lexicon, meaningOf, type LabelFit } from './labels';
import { hundredthsOf, judgeTotal, type TotalVerdict } from './totals';
import { ambiguous, AMOUNT, valueOf, type FieldValue } from './values';

/** A longer label is not suggested in place of one that is missing. */
const MAX_RELATED_LENGTH = 40;

/** This is more than the difference in rank between any two close fits. */
const OUTRANK = FITS.indexOf('numbered');
const CLOSE_FITS: readonly LabelFit[] = ['exact', 'remarked', 'alike'];

type ValueRole = TotalVerdict['role'] | 'date';

interface FieldCandidate {
  field: FieldResult & { value: string };
  /** The candidate with the lowest rank is taken. */
  rank: number;
  /** A bill has one date and one total, under whichever label, so two values in one role are rivals. */
  role?: ValueRole;
}

function missingField(message: string): FieldResult {
  return { value: null, page: null, box: null, reader: null, flags: [{ code: 'missing', message }] };
}

/** Takes a file's pages one by one, and keeps only what it finds on them. */
export class FieldFinder {
  readonly #lexicon: Lexicon;
  readonly #sought: Map<string, { candidates: FieldCandidate[]; related: Set<string>; isBlank?: true }>;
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
      // A label that the lexicon knows as it stands was not misread.
      const mayBeMisread = readerOf(entry.label) !== 'text-layer' && !this.#lexicon.has(printed);
      for (const [name, sought] of this.#sought) {
        const labels = labelsOf(name);
        const fits = labels.map((label) => fitOf(label, printed, mayBeMisread));
        const fit = FITS.find((wanted) => fits.includes(wanted));
        const value = fit && valueAt(form, entry, printed, fit);
        if (value) {
          const mayBeWhole = CLOSE_FITS.includes(fit) && !isAmbiguous(value) && this.#asksForWhole(name);
          const { role, isWhole, ...judged }: Judged = mayBeWhole ? judge(form, printed, value) : value;
          // Of equal fits, the label that the user named first wins.
          const rank = FITS.indexOf(fit) + fits.indexOf(fit) / labels.length - (isWhole ? OUTRANK : 0);
          sought.candidates.push({ field: fieldOf(page, judged), rank, role });
        } else if (fit && fit !== 'numbered') sought.isBlank = true;
        else if (printed.length < MAX_RELATED_LENGTH && isRelated(labels[0], printed)) sought.related.add(printed);
      }
    }
  }

  field(name: string): FieldResult {
    const { candidates, related, isBlank } = this.#sought.get(name)!;
    const costOf = ({ rank, field }: FieldCandidate): number => rank + (isAmbiguous(field) ? OUTRANK : 0);
    const best = minBy(candidates, costOf);
    if (!best) {
      const notes = [
        isBlank ? 'The label has no value.' : 'The label was not found.',
        !isBlank && related.size > 0 && `There is ${listed([...related])}.`,
        this.#hasUnread && 'Some writing was not read.',
      ];
      return missingField(notes.filter(Boolean).join(' '));
    }
    const isRival = (other: FieldCandidate): boolean =>
      best.role && other.role === best.role
        ? !areSame(other.field.value, best.field.value)
        : costOf(other) === costOf(best) && lettersAndDigits(other.field.value) !== lettersAndDigits(best.field.value);
    const rivals = candidates.filter(isRival).map(({ field }) => field.value);
    const flags = rivals.length > 0 ? [ambiguous(`The label comes again, with ${listed(rivals)}.`)] : [];
    return { ...best.field, flags: [...best.field.flags, ...flags] };
  }

  /**
   * Tells whether a name asks for the bill's own date or total. One that asks for the amount due, or names its label closely,
   * means just that label, and so does a name that comes with another for the closer label.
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
type Judged = FieldValue & { role?: ValueRole; isWhole?: boolean };

function judge(form: Form, printed: string, value: FieldValue): Judged {
  const meaning = meaningOf(printed);
  if (meaning === 'date' || meaning === 'issueDate')
    return { ...value, role: 'date', isWhole: meaning === 'issueDate' };
  if (!meaning || !AMOUNT.test(spell(value.lines[0]))) return value;
  const { role, amount = value.lines[0] } = judgeTotal(form, printed, value.lines[0]);
  const doubts = role === 'balance' ? [ambiguous('This is what is left to pay, and may not be the total.')] : [];
  return { lines: [amount], flags: [...value.flags, ...doubts], role, isWhole: role === 'final' };
}

function valueAt(form: Form, entry: FormEntry, printed: string, fit: LabelFit): FieldValue | undefined {
  const found = valueOf(form, entry);
  if (!found) return undefined;
  const value = found.lines.map(spell).join('\n');
  // "Invoice" is also a title, and what stands near a title is not the invoice's number.
  const isNumber = /\d/.test(value) && (entry.isMarked || entry.value.length > 0 || /^\S+$/.test(value));
  if (fit === 'numbered' && !isNumber) return undefined;
  // "Issued" and "Dated" also lead a place or a name.
  if (meaningOf(printed) === 'issueDate' && fit === 'alike' && !/\d/.test(value)) return undefined;
  if (lettersAndDigits(value) === '' && !/[☐☑☒✓✔]/.test(value)) return undefined;
  const misread: TaskFlag[] =
    fit === 'misread' ? [{ code: 'uncertain', message: `The label reads "${printed}".` }] : [];
  return { ...found, flags: [...found.flags, ...misread] };
}

function fieldOf(page: PageText, { lines, flags }: FieldValue): FieldCandidate['field'] {
  const letters = lines.flat();
  return {
    value: lines.map(spell).join('\n'),
    page: page.number,
    box: displayedBoxOf(page, letters),
    reader: readerOf(letters),
    flags: [...flags, ...flagsOf(letters)],
  };
}
