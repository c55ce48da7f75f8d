// One request to the hub, and the policy for trying it again.
import { setTimeout as sleep } from 'node:timers/promises';
import { fetch, type Dispatcher, type Response } from 'undici';
import { causeOf, errorCode, Failure } from '../../util/failure';
import { hubHeaders } from './connection';

// So many tries in a row may bring nothing. A machine with no network should not wait as long as one with a brief fault.
const TRIES = { unanswered: 3, answered: 7 };
// The pause doubles with each try.
const FIRST_PAUSE_MS = 500;
// The pauses in a row may add up to this, which outlasts the five-minute window of the hub's rate limit.
const MAX_WAIT_MS = 360_000;
// A long pause is taken in steps of this length, each with a report, or the watchdog would take it for a hang.
const STEP_MS = 10_000;
const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;
const UNREACHABLE =
  /^(ENOTFOUND|EAI_AGAIN|ECONNRE(FUSED|SET)|ETIMEDOUT|E(HOST|NET)UNREACH|UND_ERR_(CONNECT_TIMEOUT|SOCKET))$/;
const PROXY_ADVICE = '; if your network needs a proxy, name it in the http.proxy setting or in HTTPS_PROXY';
// undici's error for a refused tunnel has the status only in its message.
const SIGN_IN_ASKED = /Proxy response \(407\)/;
const SIGN_IN_ADVICE =
  '; the proxy asks for a sign-in, so give http://NAME:PASSWORD@HOST:PORT in http.proxy or HTTPS_PROXY';

export interface HubRequest {
  url: string;
  /** The host is not the hub, so it must not get HF_TOKEN. */
  isAnonymous?: boolean;
  dispatcher: Dispatcher;
  signal: AbortSignal;
}

/** A status that may pass. */
class Busy extends Error {
  constructor(
    message: string,
    /** The hub asks for a wait of this many milliseconds. */
    readonly waitMs: number,
  ) {
    super(message);
  }
}

/** Returns a successful response. A Failure is final, and any other error is worth another try. */
export async function askHub(
  { url, isAnonymous, dispatcher, signal }: HubRequest,
  subject: string,
  headers: Record<string, string> = {},
): Promise<Response> {
  const hub = new URL(url).host;
  // The hub redirects to a storage host, which a firewall may block. fetch's errors do not say which host failed.
  let host = hub;
  const watched = dispatcher.compose((dispatch) => (options, handler) => {
    host = new URL(options.origin!).host;
    return dispatch(options, handler);
  });
  const allowIt = (): string => `; ${hub} keeps its files at ${host}, so your network must allow that host too`;
  const own = hubHeaders();
  if (isAnonymous) delete own.authorization;
  const response = await fetch(url, { headers: { ...own, ...headers }, dispatcher: watched, signal }).catch(
    (error: unknown) => {
      throw new Error(describe(error) + (host === hub ? proxyAdvice(error) : allowIt()));
    },
  );
  if (response.ok) return response;

  // An unread body would hold its connection.
  await response.body?.cancel().catch(() => {});
  const { status } = response;
  if (status >= 500 || status === 429 || status === 408) {
    const seconds = secondsToWait(response);
    const wait = seconds > 0 ? `; it asks for a wait of ${seconds} s` : '';
    throw new Busy(`HTTP ${status}${host === hub ? '' : ` from ${host}`}${wait}`, 1000 * seconds);
  }
  // The token is not sent to another host, so it can't be the cause there.
  const mayBeToken = !isAnonymous && (status === 401 || status === 403);
  const advice = host !== hub ? allowIt() : mayBeToken ? '; check HF_TOKEN' : '';
  throw new Failure('setup', `${host} answered HTTP ${status} for ${subject}${advice}`);
}

/** The hub's own header looks like `"resolvers";r=0;t=55`, and comes with any status. `t` is the rest of its window. */
function secondsToWait({ status, headers }: Response): number {
  const restOfWindow = status === 429 ? /;\s*t=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1] : undefined;
  return Number(restOfWindow ?? headers.get('retry-after')) || 0;
}

/** Counts the tries in a row that brought nothing, and pauses between them. */
export class Retries {
  #failed = 0;
  #waitedMs = 0;
  #wasAnswered = false;

  /** A try has brought new bytes. */
  reset(): void {
    this.#failed = 0;
    this.#waitedMs = 0;
    this.#wasAnswered = true;
  }

  /** Waits for the next try, or returns false if there is to be none. */
  async pauseAfter(error: unknown, signal: AbortSignal, onWait: () => void = () => {}): Promise<boolean> {
    this.#wasAnswered ||= error instanceof Busy;
    const pause = Math.max(FIRST_PAUSE_MS * 2 ** this.#failed, error instanceof Busy ? error.waitMs : 0);
    this.#waitedMs += pause;
    if (++this.#failed >= TRIES[this.#wasAnswered ? 'answered' : 'unanswered'] || this.#waitedMs > MAX_WAIT_MS)
      return false;
    for (let left = pause; left > 0; left -= STEP_MS) {
      onWait();
      await sleep(Math.min(left, STEP_MS), undefined, { signal }).catch(() => signal.throwIfAborted());
    }
    return true;
  }
}

export function describe(error: unknown): string {
  const cause = innermost(error);
  const advice = UNTRUSTED.test(errorCode(cause) ?? '')
    ? "; name your company's certificate file in NODE_EXTRA_CA_CERTS"
    : '';
  return causeOf(cause) + advice;
}

/** Desktop VS Code follows the system's proxy script and signs in by itself, so its users may not know that they have a proxy. */
function proxyAdvice(error: unknown): string {
  const cause = innermost(error);
  if (SIGN_IN_ASKED.test(causeOf(cause))) return SIGN_IN_ADVICE;
  return UNREACHABLE.test(errorCode(cause) ?? '') ? PROXY_ADVICE : '';
}

/** fetch wraps the real error. */
function innermost(error: unknown): unknown {
  const { cause } = error as Error;
  return cause instanceof Error ? innermost(cause) : error;
}
