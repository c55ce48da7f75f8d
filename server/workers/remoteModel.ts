import { Failure } from '../api/failure';
import { WHOLE_PAGE } from '../core/geometry';
import type { ModelOptions } from '../api/options';
import type { Monitor } from '../api/progress';
import { familyOf } from '../models/families';
import type { PageModel } from '../models/pageModel';
import type { ServerOptions } from '../models/remote/connection';
import { cardOf } from '../models/store/identify';

export type ConnectRequest = ServerOptions & Pick<ModelOptions, 'model'>;

/** A family's prompts and grammar, on a server's copy of its model. */
export async function connectModel({ model, ...options }: ConnectRequest, monitor: Monitor): Promise<PageModel> {
  const [family, { name, title }] = [familyOf(model), cardOf(model)];
  if (!family.overChat) throw new Failure('usage', `no OpenAI-compatible server can run ${title}`);
  // Loaded here, so that a local model does not pay for them.
  const [{ Connection }, { openChat }, { cropToPng }] = await Promise.all([
    import('../models/remote/connection'),
    import('../models/remote/chat'),
    import('../input/crop'),
  ]);
  return family.overChat(
    await openChat(new Connection(options), name, (picture) => cropToPng(picture, WHOLE_PAGE), monitor),
  );
}
