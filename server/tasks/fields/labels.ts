// Decides when a printed label means the name of a field.
import { longestCommonSubsequence } from '../../text/similarity';

const ABBREVIATIONS = new Map(
  Object.entries({
    no: 'number num nr nbr',
    invoice: 'inv',
    account: 'acct acc',
    amount: 'amt',
    quantity: 'qty',
    reference: 'ref',
    customer: 'cust',
    phone: 'tel telephone',
  }).flatMap(([word, others]) => others.split(' ').map((other) => [other, word])),
);

/** These label what a bill has one of, though its items and payments have their own. */
const MEANINGS = {
  due: 'amount due, balance due, total due, amount payable, total payable, total to pay',
  finalTotal: 'grand total, invoice total, gross total, total gross, total invoice amount, invoice amount',
  total: 'total, total amount',
  issueDate:
    'invoice date, issue date, date of issue, date issued, issued, issued on, dated, date of invoice, bill date, billing date, receipt date',
  date: 'date',
};

export type Meaning = keyof typeof MEANINGS;

/** The labels of each group mean one thing. The one that was asked for goes before the others. */
const ALIKE = [
  `${MEANINGS.total}, ${MEANINGS.finalTotal}, total due, total payable, total to pay`,
  MEANINGS.due,
  `${MEANINGS.date}, ${MEANINGS.issueDate}`,
  'due date, due, date due, payment due',
  'tax, vat, gst, sales tax, tax amount, vat amount, total tax, total vat',
  'po no, po, purchase order, purchase order no',
  'bill to, billed to, invoice to',
  'ship to, deliver to',
  'date of birth, birth date, dob',
  'phone, phone no',
  'email, email address',
  'name, full name',
  'terms, payment terms',
].map((group) => group.split(', '));

/** These count as labels even where they have no colon, so none is taken for a value. */
const COMMON = [
  ...ALIKE.flat(),
  ...`subtotal, discount, shipping, balance, amount, quantity, price, unit price, rate, description, item, invoice no,
    order no, order date, delivery date, receipt no, account no, customer, customer no, customer id, reference, time,
    first name, last name, surname, address, city, state, country, postcode, zip, zip code, fax, signature, from, to,
    change, cashier, iban, vat no, tax id, notes, currency, payment method`.split(/,\s+/),
];

/** Besides its name, a label may have a remark in brackets, a rate, a currency, or a note that tax is included. */
const REMARKS = /\([^)]*\)|@?\s*[\d.,]+\s*%|\b(usd|eur|gbp|cad|aud|chf|inr|jpy|cny)\b|\binc(l|luding)?\b.*/gi;
const CHANGES_MEANING = /\b(ex|excl|excluding|before|without|net)\b/i;
const INCLUDES_TAX = /\b(inc(l|luding)?|gross)\b/i;
const ITEM_NUMBER = /^(\d{1,2}[a-z]?[.)]|\(?[a-z]\))\s+/i;
/** One OCR error is allowed for each this many letters. A shorter label with an error is as likely another word. */
const LETTERS_PER_ERROR = 5;
const MAX_ERRORS = 2;

/** The ways in which a label can fit a name, from best to worst. */
export const FITS = ['exact', 'remarked', 'alike', 'numbered', 'misread'] as const;

export type LabelFit = (typeof FITS)[number];

function wordsOf(label: string): string[] {
  const spaced = label
    .replace(/#|№|\bn[º°]/gi, ' no ')
    .replace(/(?<=\p{Ll}{2})(?=\p{Lu})/gu, ' ')
    .normalize('NFKD')
    .replace(/[\u0300-\u036F]/g, '');
  return (spaced.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).map((word) => ABBREVIATIONS.get(word) ?? word);
}

/** A key has no case, accents, spaces or punctuation, and has one letter for those that OCR confuses. */
export function keyOf(label: string): string {
  return wordsOf(label).join('').replaceAll('0', 'o').replace(/[1i]/g, 'l').replaceAll('rn', 'm');
}

function bareKeyOf(label: string): string {
  const unnumbered = label.replace(ITEM_NUMBER, '');
  return keyOf(CHANGES_MEANING.test(label) ? unnumbered : unnumbered.replace(REMARKS, ' '));
}

const ALIKE_KEYS = ALIKE.map((group) => group.map(keyOf));

const MEANING_BY_KEY = new Map(
  Object.entries(MEANINGS).flatMap(([meaning, labels]) =>
    labels.split(', ').map((label) => [keyOf(label), meaning as Meaning]),
  ),
);

export function meaningOf(label: string): Meaning | undefined {
  const meaning = MEANING_BY_KEY.get(bareKeyOf(label));
  return meaning === 'total' && INCLUDES_TAX.test(label) ? 'finalTotal' : meaning;
}

/** `isFromPixels` allows for OCR errors. */
export function fitOf(name: string, label: string, isFromPixels: boolean): LabelFit | undefined {
  const wanted = keyOf(name);
  const bare = bareKeyOf(label);
  if (wanted === keyOf(label)) return 'exact';
  if (wanted === bare) return 'remarked';
  if (ALIKE_KEYS.some((keys) => keys.includes(wanted) && keys.includes(bare))) return 'alike';
  if (wanted === `${bare}no` || bare === `${wanted}no`) return 'numbered';
  return isFromPixels && isMisreadingOf(wanted, bare) && digitsOf(name) === digitsOf(label) ? 'misread' : undefined;
}

/** A related label, such as "Due date" for "Date", is never taken, but is suggested to the user. */
export function isRelated(name: string, label: string): boolean {
  const [asked, printed] = [name, label].map(wordsOf);
  return printed.length > 0 && (asked.every((word) => printed.includes(word)) || keyOf(label).endsWith(keyOf(name)));
}

function digitsOf(label: string): string {
  return label.match(/\b\d+\b(?![\d.,]*\s*%)/g)?.join() ?? '';
}

function isMisreadingOf(wanted: string, key: string): boolean {
  const allowed = Math.min(MAX_ERRORS, Math.floor(wanted.length / LETTERS_PER_ERROR));
  if (Math.abs(wanted.length - key.length) > allowed) return false;
  return Math.max(wanted.length, key.length) - longestCommonSubsequence(wanted, key).length <= allowed;
}

/** Holds the labels to look for: common ones, and those that were asked for. */
export class Lexicon {
  readonly #names: readonly string[];
  readonly #keys: Set<string>;
  readonly #words: Set<string>;

  constructor(names: readonly string[]) {
    this.#names = names.map(keyOf);
    this.#keys = new Set([...COMMON, ...names].map(keyOf));
    this.#words = new Set([...COMMON, ...names].flatMap(wordsOf));
  }

  has(label: string): boolean {
    return this.#keys.has(keyOf(label)) || this.#keys.has(bareKeyOf(label));
  }

  mayBeAsked(label: string): boolean {
    const key = bareKeyOf(label);
    return this.#names.some((name) => isMisreadingOf(name, key));
  }

  hasWords(text: string): boolean {
    const words = wordsOf(text);
    return words.length > 0 && words.every((word) => this.#words.has(word));
  }
}
