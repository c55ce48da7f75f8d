import type { Monitor } from '../../api/progress';
import type { Reply } from '../../api/task';
import type { ChatModel } from '../../models/remote/chatModel';
import { cancelled, Failure, hasCode } from '../../util/failure';

/** No task can be done in fewer tokens. */
const MIN_CONTEXT = 256;
/** llama-server, vLLM and Ollama refuse a prompt that is too long in these words. */
const OVERFLOW = /context|max_model_len|too long/i;

/** A chat model, for one try at a task. */
export interface Speaker {
  /** The tokens that a prompt and its reply may take together. */
  context: number;
  /** `page` is the one that the prompt is about, if it is about one. */
  say(prompt: string, maxTokens: number, page?: number): Promise<Reply>;
}

/** Runs `work`. If the server finds a prompt too long after all, the work starts again with half the context. */
export async function withinContext<T>(
  model: ChatModel,
  signal: AbortSignal,
  reportOn: (page?: number) => Monitor['report'],
  work: (speaker: Speaker) => Promise<T>,
): Promise<T> {
  for (let { context } = model; context >= MIN_CONTEXT; context = Math.floor(context / 2)) {
    // After one request has failed, those that wait for their turn are not sent.
    const ending = new AbortController();
    const stop = AbortSignal.any([signal, ending.signal]);
    try {
      return await work({
        context,
        say: (prompt, maxTokens, page) => model.say(prompt, maxTokens, { signal: stop, report: reportOn(page) }),
      });
    } catch (error) {
      if (!hasCode(error, 'input') || !OVERFLOW.test(error.message)) throw error;
    } finally {
      ending.abort(cancelled());
    }
  }
  throw new Failure('setup', "the chat model's context is too small for this task");
}
