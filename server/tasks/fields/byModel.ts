// Asks the model for fields, and looks each value up among the page's words.
import { disagreement } from '../../verify/flags';
import { labelsOf } from '../../api/fieldNames';
import type { FieldResult } from '../../api/taskResult';
import { listed } from '../listed';
import { notPrinted, displayedBoxOf, printedOn, toTaskFlag } from '../pageText';
import { readerOf, spell } from '../phrase';
import type { RunModel, TaskPage } from '../taskPage';
import { areAlike } from '../terms';
import { keyOf } from './labels';

/** This matches one member of a flat JSON object, since the rest of the reply may be cut off, or not be JSON. */
const MEMBER = /("(?:[^"\\]|\\.)*")\s*:\s*("(?:[^"\\]|\\.)*"|-?\d[\d.]*(?=\s*[,}])|true|false|\[[^[\]{}]*\])/g;
const NOTHING = /^(null|none|n\/a|not found|unknown|无|未找到|)$/i;

/** Returns the values by the keys of their names. Numbers stay as the model spelt them. It never throws. */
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

/** Returns only the fields to which the model gives a value. */
export async function askForFields(
  page: TaskPage,
  names: readonly string[],
  runModel: RunModel,
): Promise<Map<string, FieldResult>> {
  const titles = names.map((name) => labelsOf(name)[0]);
  const reply = await runModel({ task: 'fields', names: titles }, [page.raster]);
  const values = valuesIn(reply.text);
  return new Map(
    names.flatMap((name, at) => {
      const value = values.get(keyOf(titles[at]));
      return value === undefined ? [] : [[name, located(page, value)]];
    }),
  );
}

/** If the model and the label give the same value, the label says which occurrence of it is meant. */
export function reconciled(byModel: FieldResult | undefined, byLabel: FieldResult): FieldResult {
  if (!byModel || byLabel.value === null) return byModel ?? byLabel;
  if (areAlike(byModel.value!, byLabel.value)) return { ...byModel, page: byLabel.page, box: byLabel.box, flags: [] };
  const message = `The label has ${listed([byLabel.value])} next to it.`;
  return { ...byModel, flags: [...byModel.flags, { code: 'ambiguous', message }] };
}

function located(page: TaskPage, value: string): FieldResult {
  const field = { value, page: page.number, box: null, reader: 'model' } as const;
  const exact = printedOn(page).find(value);
  if (exact) return { ...field, box: displayedBoxOf(page, exact), flags: [] };
  const near = printedOn(page).findNear(value);
  if (!near) return { ...field, flags: [notPrinted('This value', [page])] };
  const flag = toTaskFlag(disagreement(undefined, spell(near), readerOf(near)));
  return { ...field, box: displayedBoxOf(page, near), flags: [flag] };
}
