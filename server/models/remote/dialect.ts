import type { ChatRequest } from '../family';

/** What one event of a streamed reply says. */
export interface ReplyEvent {
  piece: string;
  /** The reply's length so far, if the server has counted it. */
  tokens?: number;
  /** Why the reply ended. It is `stop` where the model had finished. */
  ending?: string;
}

/** How one kind of server is asked for a reply, and how it streams that. */
export interface Dialect {
  /** It is relative to the root of the OpenAI-compatible API. */
  path: string;
  /** `pngs` are in base64. With no `limit` on the reply's tokens, the server allows what is left of its context. */
  bodyOf(model: string, request: ChatRequest, pngs: readonly string[], limit?: number): object;
  /** Gives the function that takes the stream's text, in pieces of any length. That throws the stream's errors. */
  parser(onEvent: (event: ReplyEvent) => void): (text: string) => void;
}

/** llama.cpp penalises only this many of the last tokens, and llama-server has no value for all. */
export const PENALTY_WINDOW = 32_768;

/** `content` is the user's turn, which each dialect spells in its own way. */
export function messagesOf({ system, opening }: ChatRequest, content: object): object[] {
  return [
    ...(system === undefined ? [] : [{ role: 'system', content: system }]),
    { role: 'user', ...content },
    ...(opening ? [{ role: 'assistant', content: opening }] : []),
  ];
}
