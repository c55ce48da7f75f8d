import { english, type Translate } from './labels';

/** Reads `Date, Total|Amount due`. A name with a comma in it goes in double quotes. */
export function parseFieldNames(list: string): string[] {
  return (list.match(/(?:"[^"]*"|[^,，])+/g) ?? []).map((name) => name.replaceAll('"', '').trim()).filter(Boolean);
}

/** A name is one or more labels, separated by `|`. The results call the field by the first. */
export function labelsOf(name: string): string[] {
  return name.split('|').map((label) => label.trim());
}

/** Says what is wrong with a list of field names, if anything is. */
export function fieldProblem(names: readonly string[], t: Translate = english): string | undefined {
  if (names.length === 0) return t('name at least one field');
  const blank = names.find((name) => labelsOf(name).some((label) => !/[\p{L}\p{N}#]/u.test(label)));
  if (blank !== undefined) return t('the field "{0}" has a name with no letter in it', blank);
  const repeated = names.map((name) => labelsOf(name)[0]).find((title, at, all) => all.indexOf(title) < at);
  return repeated && t('the field "{0}" is named twice', repeated);
}
