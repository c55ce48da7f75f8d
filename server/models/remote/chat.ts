// Gets replies from a model on a server.
import { Failure, hasCode } from '../../util/failure';
import type { Monitor } from '../../api/progress';
import type { Raster } from '../../image/raster';
import { memoizeWeakly } from '../../util/collections';
import type { Chat, ChatReply, ChatRequest } from '../family';
import type { Connection } from './connection';
import type { Dialect } from './dialect';
import { modelNamed, modelsOn, namesOf, type ServedModel } from './listing';

/** This bound only ends a stream that ignores the limit on tokens. */
const MAX_BYTES_A_TOKEN = 4096;

/** vLLM refuses a limit on tokens that the prompt leaves no room for, in these words. */
const NO_ROOM = /max_tokens|max_model_len|maximum context length/;

/** `name` is the page model's on the hub. A server with one model may call it anything. */
export async function openChat(
  connection: Connection,
  name: string,
  toPng: (picture: Raster) => Promise<Uint8Array>,
  monitor: Monitor,
): Promise<Chat> {
  const served = await modelsOn(connection, monitor);
  const model = served.length === 1 ? served[0] : modelNamed(served, name);
  if (!model) throw new Failure('setup', `${connection.name} does not have ${name}; it has: ${namesOf(served)}`);

  // A page's picture is sent with each of its boxes, so it is encoded once.
  const pngOf = memoizeWeakly(async (picture: Raster) => Buffer.from(await toPng(picture)).toString('base64'));
  return async (request, requestMonitor) => {
    const pngs = await Promise.all(request.pictures.map(pngOf));
    const reply = await complete(connection, model, request, pngs, requestMonitor);
    // An empty reply has no region to flag, so it would pass for a blank page.
    if (reply.isTruncated && reply.text === '')
      throw new Failure('input', "the server's reply was cut off before its first word");
    return reply;
  };
}

/** `pngs` are the request's pictures, in base64. */
export async function complete(
  connection: Connection,
  { id, context = Infinity, dialect }: ServedModel,
  request: ChatRequest,
  pngs: readonly string[],
  monitor: Monitor,
): Promise<ChatReply> {
  const ask = (limit?: number): Promise<ChatReply> =>
    connection.ask(
      dialect.path,
      dialect.bodyOf(id, request, pngs, limit),
      (bytes, isLastTry) => readStream(bytes, dialect, request, isLastTry),
      monitor,
    );
  // Only the server can count the prompt's tokens. With no limit, it allows what is left of its context.
  if (request.maxTokens >= context) return ask();
  return ask(request.maxTokens).catch((error: unknown) => {
    if (hasCode(error, 'input') && NO_ROOM.test(error.message)) return ask();
    throw error;
  });
}

/** A stream that breaks is worth another try. After the last, its text is kept as a truncated reply. */
async function readStream(
  bytes: AsyncIterable<Uint8Array>,
  dialect: Dialect,
  { opening = '', maxTokens, onText }: ChatRequest,
  isLastTry: boolean,
): Promise<ChatReply> {
  const reply = { text: '', tokens: 0 };
  let ending: string | undefined;
  // llama-server repeats the opening, and vLLM does not.
  const written = (): string => (reply.text.startsWith(opening) ? reply.text : opening + reply.text);
  const feed = dialect.parser((event) => {
    reply.text += event.piece;
    reply.tokens = event.tokens ?? reply.tokens + Number(event.piece !== '');
    ending ??= event.ending;
    if (event.piece !== '') onText?.(written(), reply.tokens);
  });
  try {
    const decoder = new TextDecoder();
    let left = MAX_BYTES_A_TOKEN * (maxTokens + 1);
    for await (const piece of bytes) {
      feed(decoder.decode(piece, { stream: true }));
      if ((left -= piece.length) < 0) {
        ending ??= 'length';
        break;
      }
    }
    if (ending === undefined) throw new Error('its reply broke off');
  } catch (error) {
    if (ending === undefined && (!isLastTry || reply.text === '')) throw error;
  }
  return { text: written(), tokens: reply.tokens, isTruncated: ending !== 'stop' };
}
