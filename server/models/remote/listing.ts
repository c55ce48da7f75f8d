// Finds out which models a server has, and what kind of server it is.
import * as z from 'zod/mini';
import type { Monitor } from '../../api/progress';
import { Failure } from '../../util/failure';
import { jsonIn, type Connection } from './connection';
import type { Dialect } from './dialect';
import { OLLAMA } from './ollama';
import { OPEN_AI } from './openAi';

const SHOWN_MODELS = 10;

/** vLLM gives `max_model_len`, and llama-server `n_ctx`. */
const entry = z.object({
  id: z.string(),
  owned_by: z.nullish(z.string()),
  max_model_len: z.nullish(z.number()),
  meta: z.catch(z.nullish(z.object({ n_ctx: z.nullish(z.number()) })), undefined),
});
/** Ollama gives null if it has no model. */
const listing = z.object({ data: z.nullable(z.array(entry)) });
const version = z.object({ version: z.string() });

export interface ServedModel {
  id: string;
  /** The tokens that a prompt and its reply may take together, if the server says. */
  context?: number;
  dialect: Dialect;
}

export async function modelsOn(connection: Connection, monitor: Monitor): Promise<ServedModel[]> {
  const get = (path: string): Promise<unknown> =>
    connection.ask(path, undefined, async (body) => jsonIn(await body.text()), monitor);
  const { data } = listing.safeParse(await get('models')).data ?? {};
  if (data === undefined)
    throw new Failure('setup', `${connection.name} does not answer as an OpenAI-compatible server`);
  // A gateway before Ollama may pass on only the OpenAI-compatible API.
  const isOllama =
    data?.some(looksLikeOllamas) && version.safeParse(await get('../api/version').catch(() => undefined)).success;
  return (data ?? []).map(({ id, max_model_len, meta }) => ({
    id,
    context: max_model_len || meta?.n_ctx || undefined,
    dialect: isOllama ? OLLAMA : OPEN_AI,
  }));
}

/** Ollama's names end in a tag, and their owner is their namespace. */
function looksLikeOllamas({ id, owned_by }: z.infer<typeof entry>): boolean {
  return id.includes(':') && owned_by === (id.split('/').at(-2) ?? 'library');
}

/** A server may put a folder before a model's name, and a tag or an extension after it. */
export function modelNamed(served: readonly ServedModel[], name: string): ServedModel | undefined {
  const stem = name.slice(name.indexOf('/') + 1).toLowerCase();
  return (
    served.find(({ id }) => id === name || id === `${name}:latest`) ??
    served.find(({ id }) => id.toLowerCase().includes(stem))
  );
}

export function namesOf(served: readonly ServedModel[]): string {
  return JSON.stringify(served.slice(0, SHOWN_MODELS).map(({ id }) => id));
}
