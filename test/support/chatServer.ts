import { json } from 'node:stream/consumers';
import { serve } from './loopback';

export const event = (value) => `data: ${JSON.stringify(value)}\n\n`;
export const piece = (content, reason = null) => event({ choices: [{ delta: { content }, finish_reason: reason }] });

/** Streams `text` a few characters at a time, as vLLM does. */
export function saying(text, reason = 'stop') {
  return (response) => {
    const pieces = text.match(/.{1,7}/gsu) ?? [];
    const end = piece('', reason) + event({ choices: [], usage: { completion_tokens: 42 } });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`${pieces.map((own) => piece(own)).join('')}${end}data: [DONE]\n\n`);
  };
}

/** An OpenAI-compatible server. `answer` gets each chat's response, its body, and its number from 1. A model is a name or an entry. */
export async function chatServer(answer, models = ['served']) {
  const chats = [];
  const server = await serve(async (request, response) => {
    if (request.url.endsWith('/models'))
      return response.end(JSON.stringify({ data: models.map((model) => (model.id ? model : { id: model })) }));
    const body = await json(request);
    answer(response, body, chats.push({ ...body, at: performance.now() }));
  });
  return { ...server, chats };
}
