import { parse } from 'yaml';

/**
 * Reads the list `character_dict` of a recogniser's `inference.yml`, which has one entry a line.
 * A YAML parser would take half a second over its thousands of entries, so it gets only those in quotes.
 */
export function dictionaryIn(settings: string): string[] | undefined {
  const list = /^ *character_dict:\r?\n((?: *- [^\n]*\n?)+)/m.exec(settings)?.[1];
  return list?.match(/(?<=^ *- )[^\r\n]+/gm)?.map((entry) => (/^['"]/.test(entry) ? (parse(entry) as string) : entry));
}
