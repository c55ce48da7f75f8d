import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../util/failure';
import { cardNamed, HPD_MODEL, HUNYUAN_MODEL, MINERU_MODEL, MODEL_CARDS, type ModelCard } from '../../api/modelCards';
import { DEFAULT_MODEL } from '../../api/options';
import { readJsonFile } from './checkpointFiles';

const MODEL_TYPES = new Map<unknown, string>([
  ['idefics3', DEFAULT_MODEL],
  ['hunyuan_vl', HUNYUAN_MODEL],
  ['mineru_diffusion', MINERU_MODEL],
]);

/** Returns the card of a hub name, or of the family whose checkpoint a folder holds. It makes no connection. */
export function cardOf(model: string): ModelCard {
  const card = cardNamed(model);
  if (card) return card;
  const names = MODEL_CARDS.map(({ name }) => name).join(', ');
  if (!existsSync(model)) throw new Failure('usage', `the model "${model}" is neither a folder nor one of: ${names}`);
  const path = join(model, 'config.json');
  // The default model is known by its hashes, and needs no config.
  if (!existsSync(path)) return cardNamed(DEFAULT_MODEL)!;
  const config = { ...(readJsonFile(path) as Record<string, unknown>) };
  // HPD-Parsing is an InternVL that can fork.
  const name = 'fork_token_id' in config ? HPD_MODEL : MODEL_TYPES.get(config.model_type);
  if (!name)
    throw new Failure(
      'setup',
      `${path} has the model_type ${JSON.stringify(config.model_type)}; Pagefork runs ${names}`,
    );
  return cardNamed(name)!;
}
