// The order in which flags are reviewed.
import type { Flag } from '../server/core/page';
import { SEVERITIES, severityOf } from '../server/core/severity';
import type { RegionView } from '../server/api/view';

export interface Stop {
  region: RegionView;
  flag: Flag;
  /** The flag's index in its region. */
  index: number;
  /** It stays the same while other flags come and go. */
  key: string;
}

/** Lists every flag in the order of the text, or the worst first and each severity in that order. */
export function stopsOf(regions: readonly RegionView[], isWorstFirst: boolean): Stop[] {
  const stops = regions.flatMap((region) =>
    region.flags
      .map((flag, index) => ({ region, flag, index, key: `${region.id} ${flag.span?.start} ${flag.message}` }))
      .sort((a, b) => (a.flag.span?.start ?? -1) - (b.flag.span?.start ?? -1)),
  );
  const rankOf = ({ flag, region }: Stop): number => SEVERITIES.indexOf(severityOf(flag, region));
  return isWorstFirst ? stops.sort((a, b) => rankOf(a) - rankOf(b)) : stops;
}

/** Returns the text that the user retypes, or undefined where the flag is about a whole region that has text. */
export function valueOf({ region, flag }: Stop): string | undefined {
  if (!flag.span) return region.markdown === '' ? '' : undefined;
  const isVerbatim = region.kind === 'formula' || region.kind === 'code';
  return isVerbatim ? flag.span.text : flag.span.text.replace(/\\([\p{P}\p{S}])/gu, '$1');
}
