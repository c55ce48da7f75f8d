import { setTimeout } from 'node:timers/promises';
import { attempt } from 'es-toolkit';
import { request, type Dispatcher } from 'undici';
import { causeOf, errorCode, Failure, hasCode } from '../../util/failure';
import type { ModelOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import { hubDispatcher } from '../store/connection';
import { apiRoot } from './address';

export type ServerOptions = Pick<ModelOptions, 'server' | 'serverKey' | 'serverConcurrency' | 'hub'>;

/** What a server is for. Each has a key of its own, so that neither gets the other's. */
const PAGE_SERVER = { title: 'server', keyVariable: 'PAGEFORK_SERVER_KEY' };
export const CHAT_SERVER = { title: 'chat server', keyVariable: 'PAGEFORK_CHAT_KEY' };

/** These are milliseconds. Together they stay under the time for which the model's process may be silent. */
export interface Patience {
  /** The server may take this long for the reply's start, and for each piece of it. */
  silence: number;
  /** The pause doubles with each try. */
  firstPause: number;
  /** A server that asks for more is given up. */
  longestPause: number;
}

const PATIENCE: Patience = { silence: 300_000, firstPause: 1000, longestPause: 240_000 };
const TRIES = 6;
/** A pause is up to this share longer or shorter, so that requests do not all come back at once. */
const JITTER = 0.25;
/** These may pass, so the request is tried again. */
const PASSING_STATUSES = new Set([408, 409, 425, 429, 500, 502, 503, 504]);
/** These are the fault of one request, and the next page may do better. */
const REQUEST_STATUSES = new Set([400, 413, 422, 500]);
// So many characters of an error's body are read, and so many are shown.
const LONGEST_ERROR = 64_000;
const SHOWN_ERROR = 300;

/** An answer with a status other than 200, or an error in a stream that has such a status as its code. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    reason: string,
    /** The server asks for a wait of this many milliseconds. */
    readonly retryAfter = 0,
  ) {
    super(`it answered ${status}${reason && `: ${reason}`}`);
  }
}

/** Sends requests to one server, a few at a time, and again after a fault that may pass. No redirect is followed. */
export class Connection {
  /** It is what a message calls the server. */
  readonly name: string;
  readonly #keyVariable: string;
  readonly #root: URL;
  readonly #headers: Record<string, string>;
  readonly #dispatcher: Dispatcher;
  readonly #patience: Patience;

  constructor(options: ServerOptions & { role?: typeof PAGE_SERVER }, patience = PATIENCE) {
    const { title, keyVariable } = options.role ?? PAGE_SERVER;
    this.#root = apiRoot(options, title);
    this.name = `the ${title} ${this.#root.host}`;
    this.#keyVariable = keyVariable;
    this.#patience = patience;
    const key = (options.serverKey || process.env[keyVariable])?.trim();
    this.#headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
    const limit = { connections: options.serverConcurrency };
    // A proxy would take the pages off this machine, and look for the server on its own.
    const isHere = /^(localhost|127\.[\d.]+|\[::1\])$/.test(this.#root.hostname);
    this.#dispatcher = hubDispatcher({ ...options.hub, ...(isHere && { noProxy: '*' }) }, limit);
  }

  /** `read` gets the reply's bytes. It is told when no try is left, so that it can keep what it has. */
  async ask<T>(
    path: string,
    body: object | undefined,
    read: (bytes: Dispatcher.ResponseData['body'], isLastTry: boolean) => Promise<T>,
    { signal, report }: Monitor,
  ): Promise<T> {
    const { silence, firstPause, longestPause } = this.#patience;
    for (let tries = 1, silences = 0; ; tries++) {
      report({ stage: 'server' });
      try {
        const reply = await request(new URL(path, this.#root), {
          method: body ? 'POST' : 'GET',
          headers: this.#headers,
          body: body && JSON.stringify(body),
          dispatcher: this.#dispatcher,
          headersTimeout: silence,
          bodyTimeout: silence,
          signal,
        });
        if (reply.statusCode !== 200) throw await refusalOf(reply);
        return await read(reply.body, tries === TRIES || silences > 0);
      } catch (error) {
        signal.throwIfAborted();
        if (hasCode(error, 'input', 'setup')) throw error;
        const isSilent = /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(errorCode(error) ?? '');
        const backOff = firstPause * 2 ** (tries - 1) * (1 + JITTER * (2 * Math.random() - 1));
        const pause = Math.max(backOff, error instanceof Refusal ? error.retryAfter : 0);
        const mayPass = !(error instanceof Refusal) || PASSING_STATUSES.has(error.status);
        if (!mayPass || tries === TRIES || pause > longestPause || (isSilent && silences++ > 0))
          throw this.#failure(isSilent ? new Error(`it was silent for ${silence / 1000} s`) : error);
        report({ stage: 'server' });
        await setTimeout(pause, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  }

  #failure(error: unknown): Failure {
    const { status = 0, retryAfter = 0 } = error instanceof Refusal ? error : {};
    if (REQUEST_STATUSES.has(status)) return new Failure('input', `${this.name} refused it; ${causeOf(error)}`);
    let advice = retryAfter > 0 ? `; it asks for a wait of ${Math.ceil(retryAfter / 1000)} s` : '';
    if (status === 401 || status === 403)
      advice = `; set its key in ${this.#keyVariable}, or in the editor with "Pagefork: Set the Server's Key"`;
    return new Failure('setup', `${this.name} can't be used: ${causeOf(error)}${advice}`);
  }
}

async function refusalOf({ statusCode, headers, body }: Dispatcher.ResponseData): Promise<Refusal> {
  let text = '';
  for await (const piece of body.setEncoding('utf8')) if ((text += piece as string).length > LONGEST_ERROR) break;
  // The header is in seconds, or is a date.
  const after = String(headers['retry-after']);
  const wait = /^[\d.]+$/.test(after) ? 1000 * Number(after) : Date.parse(after) - Date.now();
  return new Refusal(statusCode, reasonIn(text), Math.max(0, wait || 0));
}

/** Finds the message in an error's JSON. A page of HTML from a gateway says no more than its status. */
export function reasonIn(text: string): string {
  const body = (jsonIn(text) ?? {}) as { error?: { message?: unknown }; message?: unknown; detail?: unknown };
  const reason = [body.error?.message, body.error, body.message, body.detail].find(
    (value) => typeof value === 'string',
  );
  return (reason ?? '').replace(/[\s\p{Cc}]+/gu, ' ').slice(0, SHOWN_ERROR);
}

export function jsonIn(text: string): unknown {
  return attempt((): unknown => JSON.parse(text))[1] ?? undefined;
}
