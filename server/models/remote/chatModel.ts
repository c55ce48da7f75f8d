// Any chat model on a server, for the tasks that work on parsed text.
import pLimit from 'p-limit';
import type { ChatOptions } from '../../api/chat';
import type { Monitor } from '../../api/progress';
import type { Reply } from '../../api/task';
import { estimateTokens } from '../../text/tokenBudget';
import { Failure } from '../../util/failure';
import { complete } from './chat';
import { CHAT_SERVER, Connection, type ServerOptions } from './connection';
import { modelNamed, modelsOn, namesOf, type ServedModel } from './listing';
import { OLLAMA } from './ollama';

/** In tokens. Ollama is told its context, and that of a server which names none is assumed. */
const CONTEXTS = { ollama: 8192, assumed: 4096 };
/** A longer prompt may keep a server on a CPU silent for longer than it is waited for. The user may ask for more. */
const MAX_CONTEXT = 32_768;
/** llama-server's slots may share one context, so there is one request at a time for each so many tokens of it. */
const CONTEXT_A_REQUEST = 2048;
/** A model that thinks before it answers, though it is asked not to, gets this many more tokens. */
const THINKING_TOKENS = 4096;
/** The chat template adds up to this many tokens to a prompt. */
const TEMPLATE_TOKENS = 64;

/** Some templates open the thoughts themselves, so the reply has only their end. */
const THOUGHTS = /^[^]*<\/think>|^\s*<think>[^]*/;
/** llama-server spells the last token out if it runs with `--special`. */
const END_TOKEN = /(<\|\w+\|>|<\/s>|<end_of_turn>)\s*$/;

export interface ChatModel {
  /** The tokens that a prompt and its reply may take together. */
  context: number;
  /** Gives one greedy reply, without the model's thoughts. Requests wait for their turn. */
  say(prompt: string, maxTokens: number, monitor: Monitor): Promise<Reply>;
  /** Whether the option `server` is still free to run the page model. It is not if it has only chat models. */
  leavesPageServer: boolean;
}

/** `pageModel` is the page model's name on the hub, which is never taken for the chat model. */
export async function openChatModel(
  chat: ChatOptions,
  options: ServerOptions,
  pageModel: string,
  monitor: Monitor,
): Promise<ChatModel> {
  const isShared = chat.server === '';
  const connection = new Connection(
    isShared ? options : { ...options, server: chat.server, serverKey: chat.key, role: CHAT_SERVER },
  );
  const served = await modelsOn(connection, monitor);
  const ofPages = modelNamed(served, pageModel);
  const model = choose(served, chat.model, ofPages, connection.name);
  const usual = model.dialect === OLLAMA ? CONTEXTS.ollama : CONTEXTS.assumed;
  const context = Math.min(model.context ?? Infinity, chat.context || Math.min(model.context ?? usual, MAX_CONTEXT));
  const inTurn = pLimit(Math.max(1, Math.min(options.serverConcurrency, Math.floor(context / CONTEXT_A_REQUEST))));
  let thinks = false;

  async function say(prompt: string, wanted: number, sayMonitor: Monitor): Promise<Reply> {
    sayMonitor.signal.throwIfAborted();
    const mayThink = thinks;
    const room = Math.floor(context - TEMPLATE_TOKENS - estimateTokens(prompt));
    const maxTokens = mayThink ? Math.max(wanted, Math.min(room, wanted + THINKING_TOKENS)) : wanted;
    const reply = await complete(connection, model, { pictures: [], prompt, maxTokens, context }, [], sayMonitor);
    const text = reply.text.replace(THOUGHTS, '').replace(END_TOKEN, '').trim();
    if (text !== '' || !reply.isTruncated || mayThink) return { text, isTruncated: reply.isTruncated };
    thinks = true;
    return say(prompt, wanted, sayMonitor);
  }
  return {
    context: context - TEMPLATE_TOKENS,
    say: (...request) => inTurn(say, ...request),
    leavesPageServer: !isShared || ofPages !== undefined,
  };
}

function choose(served: ServedModel[], name: string, ofPages: ServedModel | undefined, server: string): ServedModel {
  const others = served.filter((model) => model !== ofPages);
  const model = name ? modelNamed(served, name) : others.length === 1 ? others[0] : undefined;
  if (model) return model;
  if (name) throw new Failure('setup', `${server} has no chat model ${name}; it has: ${namesOf(served)}`);
  if (others.length === 0) throw new Failure('setup', `${server} has no chat model; name another with --chat-server`);
  throw new Failure('usage', `${server} has several chat models, ${namesOf(others)}; name one with --chat-model`);
}
