import type { Dice } from '../../generator/dice';
import { environment, tex } from './source';

const commands = (names: string): string[] => names.split(' ').map((name) => `\\${name} `);
const GREEK = commands(
  'alpha beta gamma delta epsilon theta lambda mu nu pi rho sigma tau phi psi omega Delta Omega Phi',
);
const RELATIONS = ['=', '=', '=', '=', '=', '=', ':=', '<', ...commands('leq geq approx sim equiv in to propto')];
const OPERATORS = ['+', '+', '-', '-', '', '', '', ...commands('cdot times otimes pm cup')];
const WORDS = 'loss score softmax Attention Precision Recall total eff max Var rate cost TP ReLU argmin'.split(' ');

function symbol(dice: Dice): string {
  const capital = dice.pick([...'ABCDEFHLMNPRSTVWX']);
  const letter = dice.pick([...'abcdfghkmnpqrstuvwxxyyz']);
  const styled = `\\${dice.pick(['mathcal', 'mathbf', 'mathbb', 'hat', 'bar', 'tilde'])}{${capital}}`;
  const base = dice.pick([letter, letter, capital, dice.pick(GREEK), dice.pick(GREEK), styled]);
  const below = dice.pick(['i', 'j', 't', '0', '1', 'n', 'ij', 'k+1', tex`\mathrm{${dice.pick(WORDS)}}`]);
  const above = dice.pick(['2', '2', '-1', '*', 'T', '(k)', tex`\prime`, 'n']);
  return `{${base}}${dice.chance(0.45) ? `_{${below}}` : ''}${dice.chance(0.2) ? `^{${above}}` : ''}`;
}

function term(dice: Dice, depth: number): string {
  if (depth === 0) return dice.chance(0.12) ? String(dice.whole(1, 12)) : symbol(dice);
  const inner = (): string => expression(dice, depth - 1, 2);
  const fraction = (): string => tex`\frac{${inner()}}{${inner()}}`;
  return dice.pick([
    () => symbol(dice),
    () => symbol(dice) + symbol(dice),
    () => `${symbol(dice)}(${dice.several(1, 2, () => symbol(dice)).join(',')})`,
    fraction,
    fraction,
    () => tex`\frac{\partial ${symbol(dice)}}{\partial ${symbol(dice)}}`,
    () => `${dice.pick(commands('sum sum prod bigcup'))}${dice.pick(['_{i=1}^{N}', '_{k}', tex`_{j\in S}`])}${inner()}`,
    () => tex`\int${dice.pick(['', '_0^T', tex`_{\Omega}`, tex`_{-\infty}^{\infty}`])} ${inner()}\,dx`,
    () => tex`${dice.pick(['', ...commands('exp log sin')])}\left(${inner()}\right)`,
    () => tex`\left${dice.pick(['[', tex`\|`])}${inner()}\right${dice.pick([']', tex`\|^2`])}`,
    () => (dice.chance(0.6) ? tex`\sqrt{${inner()}}` : tex`${dice.pick(commands('lim max min'))}_{n}${inner()}`),
    () => tex`\mathrm{${dice.pick(WORDS)}}(${symbol(dice)})`,
  ])();
}

function expression(dice: Dice, depth: number, most: number): string {
  return dice.several(1, most, (at) => (at ? dice.pick(OPERATORS) : '') + term(dice, depth)).join('');
}

export function inlineMaths(dice: Dice): string {
  const rest = dice.chance(0.4) ? dice.pick(RELATIONS) + expression(dice, dice.chance(0.3) ? 1 : 0, 2) : '';
  return `$${symbol(dice)}${rest}$`;
}

/** `terms` is the most that fit on a line. */
export function displayMaths(dice: Dice, terms: number, numbered: boolean): string {
  const side = (most = terms): string => expression(dice, dice.pick([0, 1, 1, 1, most < 3 ? 1 : 2]), most);
  const left = (): string => term(dice, dice.whole(0, 1));
  const relation = (): string => dice.pick(RELATIONS);
  const rows = (make: (at: number) => string): string => dice.several(2, dice.pick([2, 3, 4]), make).join(tex`\\`);
  const stop = dice.pick(['', ',', '.']);
  const display = (name: string, body: string): string => environment(name + (numbered ? '' : '*'), ` ${body}${stop}`);
  const matrix = (columns: number): string =>
    environment(
      dice.pick(['pmatrix', 'bmatrix']),
      rows(() =>
        dice
          .several(columns, columns, () => dice.pick(['0', '1', tex`\cdots`, term(dice, 0), term(dice, 0)]))
          .join('&'),
      ),
    );
  const condition = (): string => tex`${symbol(dice)}${relation()}${term(dice, 0)}`;
  const chain = (): string => rows((at) => `${at ? '' : left()}&${relation()}${side()}`);
  const forms = {
    line: () =>
      display('equation', `${left()}${relation()}${side()}${dice.chance(0.2) ? tex`,\qquad ${condition()}` : ''}`),
    words: () =>
      display(
        'equation',
        tex`\text{${dice.pick(WORDS)}}=\frac{\text{${dice.pick(WORDS)} ${dice.pick(WORDS)}}}{\text{${dice.pick(WORDS)}}+${term(dice, 0)}}\times 100`,
      ),
    chain: () => display('equation', environment('split', chain())),
    system: () =>
      display(
        'equation',
        environment(
          'aligned',
          rows(() => `${left()}&=${side(2)},&${symbol(dice)}&=${term(dice, 0)}`),
        ),
      ),
    align: () => display('align', dice.chance(0.5) ? chain() : rows(() => `${left()}&=${side()}`)),
    multline: () => display('multline', tex`${left()}=${side()}\\+${side()}`),
    cases: () =>
      display(
        'equation',
        `${left()}=${environment(
          'cases',
          rows(() => tex`${side(2)},&\text{if }${condition()}`),
        )}`,
      ),
    matrix: () =>
      display('equation', `${symbol(dice)}=${matrix(dice.whole(2, 4))}${dice.chance(0.4) ? matrix(1) : ''}`),
  };
  // Rows that each have a number are separate formulas to a reader, so only unnumbered rows are aligned as one.
  return forms[
    dice.weighted({
      line: 14,
      words: 1,
      chain: 3,
      system: 1,
      align: numbered ? 0 : 3,
      multline: 1,
      cases: 2,
      matrix: 1.5,
    })
  ]();
}

/** Rows of an `align`, each with a number and a code of its own. TeX draws a row's number after the row. */
export function numberedRows(dice: Dice, terms: number, code: () => number): string {
  const row = (): string => tex`\PfHere{${code()}}${term(dice, 0)}&=${expression(dice, 1, terms)}`;
  return environment('align', dice.several(2, 4, row).join(tex`,\\`));
}
