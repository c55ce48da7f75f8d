// What the server does when the user renames or moves files in the editor.
import type { Connection } from 'vscode-languageserver/node';
import { isAtOrIn } from '../document/rename';
import { followRenames } from '../pipeline/outputs/moved/followRenames';
import type { Workspace } from '../pipeline/outputs/moved/workspace';
import { didRenameRequest, willRenameRequest } from '../protocol';
import type { Sessions } from '../session/sessions';
import { handle } from './handle';
import type { Publisher } from './publisher';

export function serveRenames(
  connection: Connection,
  { sessions, publisher, workspace }: { sessions: Sessions; publisher: Publisher; workspace: Workspace },
): void {
  /** A parse that went on would write its next page under the old name. */
  async function stopWorkOn(paths: readonly string[]): Promise<null> {
    const isAffected = (file: string): boolean => paths.some((path) => isAtOrIn(file, path));
    const affected = sessions.all.filter(({ path, file }) => isAffected(path) || isAffected(file.place.markdown));
    await Promise.all(affected.map((session) => session.stop()));
    return null;
  }

  connection.onRequest(
    willRenameRequest,
    handle(({ paths }) => stopWorkOn(paths)),
  );
  connection.onRequest(
    didRenameRequest,
    handle(async ({ renames }) => {
      const problems = await sessions.rearrange(async () => {
        // The editor gives no warning of an undo.
        await stopWorkOn(renames.map(({ from }) => from));
        return followRenames(renames, workspace);
      });
      await publisher.followOpenFiles();
      return { problems };
    }),
  );
}
