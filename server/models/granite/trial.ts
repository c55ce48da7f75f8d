import type { Trial } from '../loading/device';
import type { Timing } from '../family';
import { tiledTrial } from '../probes/trial';
import type { Granite } from './granite';
import { promptRows } from './prompt';
import { TILE } from './tiles';

export function trialOf({ network, vocabulary, engine }: Granite): Promise<Trial & Timing> {
  return tiledTrial({
    ...network,
    engine,
    vocabulary,
    side: TILE,
    promptOf: (features) => promptRows(vocabulary, { rows: 1, columns: 1 }, [features, features], network.target),
    opening: [vocabulary.tag('<doctag>')],
    usualPage: { tiles: 14, promptRows: 1000, passes: 150, rows: 1200 },
  });
}
