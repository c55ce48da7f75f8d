// Names regions and flags in the user's language.
import type { Flag, FlagCode, RegionKind } from '../core/page';

/** Looks a message up in the user's language, and fills `{0}`, `{1}` and so on. */
export type Translate = (message: string, ...args: (string | number)[]) => string;

export const english: Translate = (message, ...args) =>
  message.replace(/\{(\d)\}/g, (_, index: string) => String(args[Number(index)]));

/** A stored result may come from a later release, so an unknown kind is shown as it is. So is an unknown flag code. */
export function kindName(kind: RegionKind, t: Translate): string {
  const names: Record<RegionKind, string> = {
    title: t('title'),
    heading: t('heading'),
    text: t('text'),
    list: t('list'),
    table: t('table'),
    formula: t('formula'),
    code: t('code'),
    figure: t('figure'),
    caption: t('caption'),
    footnote: t('footnote'),
    header: t('header'),
    footer: t('footer'),
    checkbox: t('checkbox'),
  };
  return names[kind] ?? kind;
}

export function flagName(code: FlagCode, t: Translate): string {
  const names: Record<FlagCode, string> = {
    invented: t('may be invented'),
    omitted: t('not read'),
    disagreement: t('readers differ'),
    uncertain: t('uncertain'),
    repetition: t('repeats itself'),
    truncated: t('cut short'),
    malformed: t('malformed'),
    structure: t('layout in doubt'),
    'untrusted-text-layer': t('PDF text is wrong'),
    'unsupported-script': t('unsupported writing'),
  };
  return names[code] ?? code;
}

/** A flag's own message is English. For other languages, one is made from its code and its arguments. */
export function describeFlag({ code, message, span, other }: Flag, t: Translate): string {
  // Each bundle of translations gives its language's code under the key "en".
  if (t('en') === 'en') return message;
  const name = flagName(code, t);
  const doubt = span ? t('{0}: "{1}".', name, span.text) : t('{0}.', name);
  if (!other) return doubt;
  return (
    doubt + (other.text === '' ? t(' Another reader has nothing here.') : t(' Another reader has "{0}".', other.text))
  );
}
