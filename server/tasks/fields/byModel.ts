// Fields from a model, each looked up among the page's words.
import { disagreement } from '../../verify/flags';
import { labelsOf } from '../../api/fieldNames';
import type { FieldResult } from '../../api/taskResult';
import { listed } from '../listed';
import { notPrinted, placeOf, printedOn, toTaskFlag } from '../pageText';
import { readerOf, spell } from '../phrase';
import type { Perform, Sheet } from '../sheet';
import { areAlike } from '../terms';
import { keyOf } from './labels';

// One member of a flat object. It is looked for alone, since the rest may be cut off, or not be JSON.
const MEMBER = /("(?:[^"\\]|\\.)*")\s*:\s*("(?:[^"\\]|\\.)*"|-?\d[\d.]*(?=\s*[,}])|true|false|\[[^[\]{}]*\])/g;
const NOTHING = /^(null|none|n\/a|not found|unknown|无|未找到|)$/i;

/** By the key of each name. Numbers stay as the model spelt them. It never throws. */
export function valuesIn(reply: string): Map<string, string> {
  const textOf = (json: string): string => {
    if (!/^["[]/.test(json)) return json;
    try {
      return [JSON.parse(json.replaceAll('\n', ' ')) as unknown].flat().join('\n').trim();
    } catch {
      return '';
    }
  };
  const members = [...reply.matchAll(MEMBER)].map(([, name, value]) => [keyOf(textOf(name)), textOf(value)] as const);
  return new Map(members.filter(([, value]) => !NOTHING.test(value)));
}

/** Only those that the model gives a value. */
export async function askForFields(
  sheet: Sheet,
  names: readonly string[],
  perform: Perform,
): Promise<Map<string, FieldResult>> {
  const titles = names.map((name) => labelsOf(name)[0]);
  const reply = await perform({ task: 'fields', names: titles }, [sheet.raster]);
  const values = valuesIn(reply.text);
  return new Map(
    names.flatMap((name, at) => {
      const value = values.get(keyOf(titles[at]));
      return value === undefined ? [] : [[name, located(sheet, value)]];
    }),
  );
}

/** Where both have the same value, the label says which of its places is meant. */
export function reconciled(byModel: FieldResult | undefined, byLabel: FieldResult): FieldResult {
  if (!byModel || byLabel.value === null) return byModel ?? byLabel;
  if (areAlike(byModel.value!, byLabel.value)) return { ...byModel, page: byLabel.page, box: byLabel.box, flags: [] };
  const message = `The label has ${listed([byLabel.value])} next to it.`;
  return { ...byModel, flags: [...byModel.flags, { code: 'ambiguous', message }] };
}

function located(sheet: Sheet, value: string): FieldResult {
  const field = { value, page: sheet.number, box: null, reader: 'model' } as const;
  const exact = printedOn(sheet).find(value);
  if (exact) return { ...field, box: placeOf(sheet, exact), flags: [] };
  const near = printedOn(sheet).findNear(value);
  if (!near) return { ...field, flags: [notPrinted('This value', [sheet])] };
  const flag = toTaskFlag(disagreement(undefined, spell(near), readerOf(near)));
  return { ...field, box: placeOf(sheet, near), flags: [flag] };
}
