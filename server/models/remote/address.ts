import { Failure } from '../../util/failure';
import type { ModelOptions } from '../../api/options';

/** Gives the root of a server's API, with its last slash. The user may give the host, the root or the chat endpoint. */
export function apiRoot({ server, hub }: Pick<ModelOptions, 'server' | 'hub'>, title = 'server'): URL {
  if (hub.offline) throw new Failure('usage', "a server can't be used while Pagefork is offline");
  const root = /^https?:\/\//i.test(server) && URL.canParse(server) ? new URL(server) : undefined;
  // The message does not repeat the address, since that may hold a secret.
  if (!root) throw new Failure('usage', `the ${title}'s address must be an http or https one`);
  if (root.username || root.password || root.search)
    throw new Failure('usage', `the ${title}'s address can't hold a name, a password or a query; use a key`);
  root.pathname = `${root.pathname.replace(/(\/chat\/completions)?\/*$/, '') || '/v1'}/`;
  return root;
}
