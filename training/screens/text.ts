// The text of the training rows: this repository's own code, and random characters, so that the network leans on shapes.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { ACCENTED, ASCII, BOX_DRAWING, SYMBOLS, TYPOGRAPHIC } from '../../server/extract/screens/alphabet';

/** Draws random numbers and choices. */
export class Chance {
  constructor(readonly next: () => number) {}

  is(probability: number): boolean {
    return this.next() < probability;
  }

  between(least: number, most: number): number {
    return least + (most - least) * this.next();
  }

  /** Both ends are included. */
  whole(least: number, most: number): number {
    return Math.floor(this.between(least, most + 1));
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.whole(0, items.length - 1)];
  }

  spell(characters: string, least: number, most: number): string {
    return Array.from({ length: this.whole(least, most) }, () => this.pick(characters)).join('');
  }
}

export const OPERATORS =
  '-> => == === != !== <= >= && || :: := ... .. ++ -- += -= *= /= ** // /* */ /** <!-- --> </ /> <> << >> >>> |> <- ?. ?? __ ## ### #! #[ #{ ;; ~/ ./ ../ :// \\\\ \\n """ \'\'\' ``` \'\' "" [] {} () ); }); www 0x |= =~ <=> ->> ::< $( ${ %s fi fl ff'.split(
    ' ',
  );
const DIGITS = '0123456789';
const SMALL = 'abcdefghijklmnopqrstuvwxyz';
const LOOKALIKES = '0Oo1lI|i!\'"`,.;:-_~5S8B2Z';
export const OTHER_LETTERS = 'бгджзийлпфцчшщыьэюяБГДЖИЛПФЦЧШЩЭЮЯαβγδεζηθλμξπσφψωΔΣΩąęłśżčřšžőåøæìîïòùû§¶±≈∞★☐⚠▶◆';

/** The benchmark's listings are left out. */
export function corpusLines(): string[][] {
  return [['*.ts'], ['*.py'], ['*.md'], ['*.css', '*.html', '*.yml', '*.wat', '*.c', '.ci/run']].map((patterns) =>
    execFileSync('git', ['ls-files', ...patterns, ':!bench/screens', ':!test'], { encoding: 'utf8' })
      .trim()
      .split('\n')
      .flatMap((path) => readFileSync(path, 'utf8').split('\n'))
      .map((line) => line.trim())
      .filter((line) => /^[ -~]+$/.test(line)),
  );
}

export function rowText(corpus: readonly string[][], length: number, chance: Chance): string {
  const isCode = chance.is(0.5);
  let text = ' '.repeat(chance.is(0.3) ? chance.whole(1, 5) : 0);
  while (text.length < length) {
    if (isCode) {
      const line = chance.pick(chance.pick(corpus));
      const piece = line.slice(chance.whole(0, Math.max(0, line.length - length / 2))).slice(0, length);
      text += (chance.is(0.12) ? piece.toUpperCase() : piece) + ' '.repeat(chance.whole(1, 3));
    } else {
      text += token(chance) + ' '.repeat(chance.pick([0, 0, 1, 1, 1, 2]));
    }
  }
  return text.slice(0, length);
}

function token(chance: Chance): string {
  const { pick, spell } = { pick: chance.pick.bind(chance), spell: chance.spell.bind(chance) };
  const makers: [weight: number, make: () => string][] = [
    [30, () => spell(ASCII, 1, 7)],
    [20, () => pick(OPERATORS)],
    [8, () => spell(LOOKALIKES, 1, 4)],
    [8, () => spell(`${DIGITS}0011`, 1, 5) + spell('.,:-', 0, 1) + spell(DIGITS, 0, 2)],
    [4, () => spell(`${DIGITS}abcdef`, 3, 8)],
    [6, () => spell(`${SMALL.toUpperCase()}_`, 1, 6)],
    [4, () => spell(`${SMALL}_`, 1, 4) + spell(DIGITS, 0, 1)],
    [3, () => pick('-=_*#.~+─').repeat(chance.whole(2, 8))],
    [5, () => spell(SMALL, 0, 2) + pick(ACCENTED) + spell(SMALL, 0, 2)],
    [2, () => pick(TYPOGRAPHIC)],
    [1, () => pick(['‘', '“']).replace(/./, (open) => open + spell(SMALL, 1, 4) + (open === '‘' ? '’' : '”'))],
    [3, () => pick(BOX_DRAWING) + '─'.repeat(chance.whole(0, 2))],
    [2, () => `${pick(SYMBOLS)} `],
    [3, () => spell(OTHER_LETTERS, 1, 5)],
  ];
  let left = chance.between(
    0,
    makers.reduce((total, [weight]) => total + weight, 0),
  );
  return makers.find(([weight]) => (left -= weight) <= 0)![1]();
}
