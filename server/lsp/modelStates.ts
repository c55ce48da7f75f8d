import { MODEL_CARDS } from '../api/modelCards';
import { awaitsAcceptance, machineMemory } from '../models/store/admission';
import { knownEntry } from '../models/store/manifest';
import { findWhole } from '../models/store/store';
import type { ModelStates } from '../api/protocol';

export async function modelStates(): Promise<ModelStates> {
  const models = MODEL_CARDS.map(async (card) => ({
    name: card.name,
    isDownloaded: (await findWhole(await knownEntry(card))) !== undefined,
    awaitsAcceptance: awaitsAcceptance(card),
  }));
  return { memory: machineMemory(), models: await Promise.all(models) };
}
