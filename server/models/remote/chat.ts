// OpenAI's chat completions, as vLLM and llama-server take them. docs/server.md lists each field.
import { createParser } from 'eventsource-parser';
import * as z from 'zod/mini';
import { Failure, hasCode } from '../../util/failure';
import type { Monitor } from '../../api/progress';
import type { Raster } from '../../image/raster';
import { memoizeWeakly } from '../../util/collections';
import type { Chat, ChatReply, ChatRequest } from '../family';
import { jsonIn, reasonIn, Refusal, type Connection } from './connection';

/** llama-server penalises only this many of the last tokens, and has no value for all. */
const PENALTY_WINDOW = 32_768;
/** This bound only ends a stream that ignores the limit on tokens. */
const MAX_BYTES_A_TOKEN = 4096;
const SHOWN_MODELS = 10;

/** vLLM refuses a limit on tokens that the prompt leaves no room for, in these words. */
const NO_ROOM = /max_tokens|max_model_len|maximum context length/;
/** With these reasons the server gave the request up, as when it is paused or shut down. */
const GIVEN_UP = new Set(['abort', 'error']);

/** Only vLLM gives `max_model_len`, which counts the tokens of the prompt and the reply together. */
const servedModel = z.object({ id: z.string(), max_model_len: z.nullish(z.number()) });
/** Ollama gives null if it has no model. */
const listing = z.object({ data: z.nullable(z.array(servedModel)) });
const errorEvent = z.object({ error: z.object({ code: z.int().check(z.gte(400), z.lt(600)) }) });
const chunk = z.object({
  choices: z.array(
    z.object({
      delta: z.optional(z.object({ content: z.nullish(z.string()) })),
      finish_reason: z.nullish(z.string()),
    }),
  ),
  usage: z.nullish(z.object({ completion_tokens: z.number() })),
});

/** `name` is the model's on the hub. A server with one model may call it anything. */
export async function openChat(
  connection: Connection,
  name: string,
  toPng: (picture: Raster) => Promise<Uint8Array>,
  monitor: Monitor,
): Promise<Chat> {
  const served = await connection.ask('models', undefined, (body) => modelsIn(body.text(), connection.host), monitor);
  const stem = name.slice(name.indexOf('/') + 1).toLowerCase();
  const model =
    served.length === 1
      ? served[0]
      : (served.find(({ id }) => id === name) ?? served.find(({ id }) => id.toLowerCase().includes(stem)));
  if (model === undefined)
    throw new Failure(
      'setup',
      `the server ${connection.host} does not have ${name}; it has: ${JSON.stringify(served.slice(0, SHOWN_MODELS).map(({ id }) => id))}`,
    );

  // A page's picture is sent with each of its boxes, so it is encoded once.
  const urlOf = memoizeWeakly(
    async (picture: Raster) => `data:image/png;base64,${Buffer.from(await toPng(picture)).toString('base64')}`,
  );
  return async (request, requestMonitor) => {
    const body = bodyOf(model.id, request, await Promise.all(request.pictures.map(urlOf)));
    const ask = (limit?: number): Promise<ChatReply> =>
      connection.ask(
        'chat/completions',
        { ...body, max_tokens: limit },
        (bytes, isLastTry) => readStream(bytes, request, isLastTry),
        requestMonitor,
      );
    // Only the server can count the prompt's tokens. With no limit, it allows what is left of its context.
    if (request.maxTokens >= (model.max_model_len ?? Infinity)) return ask();
    return ask(request.maxTokens).catch((error: unknown) => {
      if (hasCode(error, 'input') && NO_ROOM.test(error.message)) return ask();
      throw error;
    });
  };
}

async function modelsIn(text: Promise<string>, host: string): Promise<z.infer<typeof servedModel>[]> {
  const { data } = listing.safeParse(jsonIn(await text)).data ?? {};
  if (data === undefined) throw new Failure('setup', `${host} does not answer as an OpenAI-compatible server`);
  return data ?? [];
}

function bodyOf(model: string, request: ChatRequest, pictureUrls: readonly string[]): object {
  const { system, prompt, opening, stop, repetitionPenalty = 1 } = request;
  const pictures = pictureUrls.map((url) => ({ type: 'image_url', image_url: { url } }));
  return {
    model,
    messages: [
      ...(system === undefined ? [] : [{ role: 'system', content: system }]),
      { role: 'user', content: [...pictures, { type: 'text', text: prompt }] },
      ...(opening ? [{ role: 'assistant', content: opening }] : []),
    ],
    ...(opening && { continue_final_message: true, add_generation_prompt: false }),
    stop,
    temperature: 0,
    stream: true,
    stream_options: { include_usage: true },
    // Each server ignores the other's fields. These are vLLM's.
    skip_special_tokens: false,
    spaces_between_special_tokens: false,
    repetition_penalty: repetitionPenalty,
    // These are llama-server's.
    repeat_penalty: repetitionPenalty,
    ...(repetitionPenalty !== 1 && { repeat_last_n: PENALTY_WINDOW }),
  };
}

/** A stream that breaks is worth another try. After the last, its text is kept as a truncated reply. */
async function readStream(
  bytes: AsyncIterable<Uint8Array>,
  { opening = '', maxTokens, onText }: ChatRequest,
  isLastTry: boolean,
): Promise<ChatReply> {
  const reply = { text: '', tokens: 0 };
  let ending: string | undefined;
  // llama-server repeats the opening, and vLLM does not.
  const written = (): string => (reply.text.startsWith(opening) ? reply.text : opening + reply.text);
  const parser = createParser({
    onEvent({ data }) {
      if (data === '[DONE]') return;
      const { choices, usage } = chunk.safeParse(jsonIn(data)).data ?? {};
      if (!choices) throw faultIn(data);
      const piece = choices.at(0)?.delta?.content ?? '';
      reply.text += piece;
      reply.tokens = usage?.completion_tokens ?? reply.tokens + Number(piece !== '');
      const reason = choices.at(0)?.finish_reason ?? undefined;
      if (reason && GIVEN_UP.has(reason)) throw new Error('it gave the request up');
      ending ??= reason;
      if (piece !== '') onText?.(written(), reply.tokens);
    },
  });
  try {
    const decoder = new TextDecoder();
    let left = MAX_BYTES_A_TOKEN * (maxTokens + 1);
    for await (const piece of bytes) {
      parser.feed(decoder.decode(piece, { stream: true }));
      if ((left -= piece.length) < 0) {
        ending ??= 'length';
        break;
      }
    }
    if (ending === undefined) throw new Error('its reply broke off');
  } catch (error) {
    if (ending === undefined && (!isLastTry || reply.text === '')) throw error;
  }
  // An empty reply has no region to flag, so it would pass for a blank page.
  if (ending !== 'stop' && written() === '')
    throw new Failure('input', "the server's reply was cut off before its first word");
  return { text: written(), tokens: reply.tokens, isTruncated: ending !== 'stop' };
}

/** A stream's status is 200 whatever follows, so an error's own status comes as its code. */
function faultIn(data: string): Error {
  const status = errorEvent.safeParse(jsonIn(data)).data?.error.code;
  if (status) return new Refusal(status, reasonIn(data));
  return new Error(reasonIn(data) || 'it sent something that is no chat completion');
}
