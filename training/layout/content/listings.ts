// The plain text of code listings, for any typesetter.
import type { Dice } from '../../generator/dice';
import type { Corpus, Writer } from '../../generator/writer';
import { oneOf } from './wording';

const COMMON_NAMES = 'data|config|user|result|path|value|index|client|items|name|id|count|server|output|file|token';

export function identifier(dice: Dice, writer: Writer): string {
  const word = (): string => (dice.chance(0.6) ? oneOf(dice, COMMON_NAMES) : writer.name().toLowerCase());
  return dice.several(1, 2, word).join(oneOf(dice, '_|_|'));
}

/** One listing, with newlines, cut to at most `maxLines` lines of `maxColumns` characters. */
export function listing(dice: Dice, writer: Writer, corpus: Corpus, maxLines = 24, maxColumns = 80): string {
  const id = (): string => identifier(dice, writer);
  const remark = (): string => writer.phrase(2, 7);
  const value = (): string => dice.pick([`"${id()}"`, `"${remark()}"`, String(dice.whole(0, 9000)), 'true', 'null']);
  const some = (low: number, high: number, make: () => string, joint = '\n'): string =>
    dice.several(low, high, make).join(joint);
  const command = (): string =>
    `${oneOf(dice, 'npm install|pip install|git clone|cd|make|docker run --rm|sudo apt-get install|cargo add|./configure|python -m|curl -O|mkdir -p')} ${id()}${oneOf(dice, `||| --${id()}| -o ${id()}.txt|/${id()}`)}`;
  const statement = (): string =>
    dice.pick([
      `${oneOf(dice, 'const|let|int|var')} ${id()} = ${id()}(${value()});`,
      `${id()}.${id()}(${id()}, ${value()});`,
      `// ${remark()}`,
      `return ${id()};`,
    ]);
  const prompt = oneOf(dice, '$ |$ |||> |# ');
  const makers = {
    python: () => dice.pick(corpus.listings),
    line: () => (dice.chance(0.7) ? prompt + command() : statement()),
    shell: () =>
      some(2, 5, () => (dice.chance(0.3) ? `# ${remark()}\n${command()}${oneOf(dice, '|\n')}` : prompt + command())),
    commented: () =>
      some(
        2,
        8,
        () =>
          `${(dice.chance(0.5) ? command() : `${id()} = ${dice.whole(0, 99)}`).slice(0, 32).padEnd(34)}# ${remark()}`,
      ),
    json: () =>
      `{\n${some(2, 7, () => (dice.chance(0.2) ? `  "${id()}": {\n${some(1, 3, () => `    "${id()}": ${value()}`, ',\n')}\n  }` : `  "${id()}": ${value()}`), ',\n')}\n}`,
    yaml: () =>
      some(
        1,
        3,
        () => `${id()}:\n${some(1, 4, () => `  ${oneOf(dice, '||- ')}${id()}: ${value()}`)}`,
        oneOf(dice, '\n|\n\n'),
      ),
    ini: () => some(1, 3, () => `[${id()}]\n${some(1, 4, () => `${id()} = ${value()}`)}`, '\n\n'),
    sql: () =>
      `SELECT ${some(1, 4, id, ', ')}\nFROM ${id()}\n${oneOf(dice, `|  JOIN ${id()} USING (id)\n`)}WHERE ${id()} > ${dice.whole(0, 99)}\nORDER BY ${id()};`,
    schema: () =>
      `CREATE TABLE ${id()} (\n${some(2, 7, () => `    ${id().padEnd(18)} ${oneOf(dice, 'INTEGER NOT NULL|TEXT|VARCHAR(40)|DATE')}`, ',\n')}\n);`,
    braces: () =>
      oneOf(dice, `||import { ${id()} } from '${id()}';\n\n|#include <${id()}.h>\n\n`) +
      some(
        1,
        3,
        () =>
          `${oneOf(dice, 'function|void|public static int|fn|func')} ${id()}(${some(0, 3, id, ', ')}) {\n${some(1, 5, () => (dice.chance(0.25) ? `    if (${id()} < ${dice.whole(0, 9)}) {\n        ${statement()}\n    }` : `    ${statement()}`))}\n}`,
        '\n\n',
      ),
    xml: () =>
      `<project>\n${some(2, 7, () => `  <${oneOf(dice, 'item|param|entry')} ${id()}="${id()}" />`)}\n</project>`,
    session: () => some(1, 4, () => `>>> ${id()}(${value()})\n${value()}`),
    usage: () =>
      `Usage: ${id()} [options] <file>\n\nOptions:\n${some(2, 8, () => `${`  -${id()[0]}, --${id()}`.padEnd(26)} ${remark()}`)}`,
    log: () =>
      some(
        2,
        8,
        () => `[12:${dice.whole(10, 59)}:${dice.whole(10, 59)}] ${oneOf(dice, 'INFO |WARN |ERROR')} ${remark()}`,
      ),
  };
  const sort = dice.weighted({
    python: 5,
    line: 5,
    shell: 3,
    commented: 2,
    json: 2,
    yaml: 1.5,
    ini: 1,
    sql: 1,
    schema: 0.7,
    braces: 4,
    xml: 1,
    session: 1,
    usage: 1,
    log: 0.7,
  });
  const lines = makers[sort]().split('\n').slice(0, maxLines);
  return lines
    .map((line) => line.slice(0, maxColumns))
    .join('\n')
    .trimEnd();
}
