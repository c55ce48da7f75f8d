// OpenAI's chat completions, as vLLM and llama-server take them. docs/server.md lists each field.
import { createParser } from 'eventsource-parser';
import * as z from 'zod/mini';
import { jsonIn, reasonIn, Refusal } from './connection';
import { messagesOf, PENALTY_WINDOW, type Dialect } from './dialect';

/** With these reasons the server gave the request up, as when it is paused or shut down. */
const GIVEN_UP = new Set(['abort', 'error']);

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

export const OPEN_AI: Dialect = {
  path: 'chat/completions',

  bodyOf(model, request, pngs, limit) {
    const { prompt, opening, stop, repetitionPenalty = 1 } = request;
    const common = {
      model,
      max_tokens: limit,
      stop,
      temperature: 0,
      stream: true,
      stream_options: { include_usage: true },
    };
    if (pngs.length === 0)
      return {
        ...common,
        messages: messagesOf(request, { content: prompt }),
        chat_template_kwargs: { enable_thinking: false },
      };
    const pictures = pngs.map((png) => ({ type: 'image_url', image_url: { url: `data:image/png;base64,${png}` } }));
    return {
      ...common,
      messages: messagesOf(request, { content: [...pictures, { type: 'text', text: prompt }] }),
      ...(opening && { continue_final_message: true, add_generation_prompt: false }),
      // Each server ignores the other's fields. These are vLLM's.
      skip_special_tokens: false,
      spaces_between_special_tokens: false,
      repetition_penalty: repetitionPenalty,
      // These are llama-server's.
      repeat_penalty: repetitionPenalty,
      ...(repetitionPenalty !== 1 && { repeat_last_n: PENALTY_WINDOW }),
    };
  },

  parser(onEvent) {
    const parser = createParser({
      onEvent({ data }) {
        if (data === '[DONE]') return;
        const { choices, usage } = chunk.safeParse(jsonIn(data)).data ?? {};
        if (!choices) throw faultIn(data);
        const piece = choices.at(0)?.delta?.content ?? '';
        const ending = choices.at(0)?.finish_reason ?? undefined;
        const isGivenUp = ending !== undefined && GIVEN_UP.has(ending);
        onEvent({ piece, tokens: usage?.completion_tokens, ending: isGivenUp ? undefined : ending });
        if (isGivenUp) throw new Error('it gave the request up');
      },
    });
    return (text) => parser.feed(text);
  },
};

/** A stream's status is 200 whatever follows, so an error's own status comes as its code. */
function faultIn(data: string): Error {
  const status = errorEvent.safeParse(jsonIn(data)).data?.error.code;
  if (status) return new Refusal(status, reasonIn(data));
  return new Error(reasonIn(data) || 'it sent something that is no chat completion');
}
