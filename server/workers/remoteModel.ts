import { Failure } from '../util/failure';
import { WHOLE_PAGE } from '../core/geometry';
import type { ModelOptions } from '../api/options';
import type { Monitor } from '../api/progress';
import { familyOf } from '../models/families';
import type { PageModel } from '../models/pageModel';
import type { ServerOptions } from '../models/remote/connection';
import { cardOf } from '../models/store/identify';

export type ConnectRequest = ServerOptions & Pick<ModelOptions, 'model'>;

/** Returns a page model that uses its family's prompts and grammar, and runs on a server. */
export async function connectModel({ model, ...options }: ConnectRequest, monitor: Monitor): Promise<PageModel> {
  const family = familyOf(model);
  const { name, title } = cardOf(model);
  if (!family.overChat) throw new Failure('usage', `no OpenAI-compatible server can run ${title}`);
  // These are imported late, so that a local model starts without them.
  const { Connection } = await import('../models/remote/connection');
  const { openChat } = await import('../models/remote/chat');
  const { cropToPng } = await import('../input/crop');
  const chat = await openChat(new Connection(options), name, (picture) => cropToPng(picture, WHOLE_PAGE), monitor);
  return family.overChat(chat);
}
