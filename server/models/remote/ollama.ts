// Ollama's own API. Its OpenAI-compatible one takes no repetition penalty and no context, and cuts a long prompt in silence.
import * as z from 'zod/mini';
import { jsonIn, reasonIn } from './connection';
import { messagesOf, PENALTY_WINDOW, type Dialect } from './dialect';

const line = z.object({
  message: z.optional(z.object({ content: z.string() })),
  done: z.boolean(),
  done_reason: z.optional(z.string()),
  eval_count: z.optional(z.number()),
});

export const OLLAMA: Dialect = {
  path: '../api/chat',

  bodyOf(model, request, images, limit) {
    const { prompt, stop, context, repetitionPenalty = 1 } = request;
    return {
      model,
      messages: messagesOf(request, { content: prompt, images }),
      stream: true,
      think: false,
      // What does not fit the context is then refused, and not dropped.
      truncate: false,
      shift: false,
      options: {
        temperature: 0,
        num_predict: limit,
        num_ctx: context,
        stop,
        repeat_penalty: repetitionPenalty,
        ...(repetitionPenalty !== 1 && { repeat_last_n: PENALTY_WINDOW }),
      },
    };
  },

  parser(onEvent) {
    let rest = '';
    return (text) => {
      const lines = (rest + text).split('\n');
      rest = lines.pop()!;
      for (const json of lines.filter((own) => own.trim() !== '')) {
        const { data } = line.safeParse(jsonIn(json));
        if (!data) throw new Error(reasonIn(json) || 'it sent something that is no chat message');
        const ending = data.done ? (data.done_reason ?? 'stop') : undefined;
        onEvent({ piece: data.message?.content ?? '', tokens: data.eval_count, ending });
      }
    };
  },
};
