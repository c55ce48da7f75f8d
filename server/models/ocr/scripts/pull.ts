// Downloads a script's data into the store of models. It is the one download that does not come from the hub.
import type { HubOptions } from '../../../api/options';
import type { Monitor } from '../../../api/progress';
import type { Script } from '../../../core/scripts';
import { causeOf, Failure, hasCode } from '../../../util/failure';
import { hubEndpoint, isOffline } from '../../store/connection';
import { findWhole, pullModel } from '../../store/store';
import { entryOf, REPOSITORY, REVISION } from './catalogue';

const PUBLISHER = `https://raw.githubusercontent.com/${REPOSITORY}/${REVISION}`;

/** Returns the path of the script's file, checked by its hash. A mirror is asked first, since its user may reach nothing else. */
export async function pullData(script: Script, hub: HubOptions, monitor: Monitor): Promise<string> {
  const entry = entryOf(script);
  if (isOffline(hub) && !(await findWhole(entry)))
    throw new Failure('setup', `${entry.name} is not downloaded, and Pagefork is offline`);
  const mirror = hubEndpoint(hub);
  const mirrors = new URL(mirror).host === 'huggingface.co' ? [] : [`${mirror}/${REPOSITORY}/resolve/${REVISION}`];
  const faults: string[] = [];
  for (const source of [...mirrors, PUBLISHER]) {
    try {
      return (await pullModel(entry, hub, monitor, source))[entry.files[0].name];
    } catch (error) {
      if (!hasCode(error, 'setup')) throw error;
      faults.push(causeOf(error));
    }
  }
  throw new Failure('setup', faults.join(', and '));
}
