// What the server does when the user renames or moves files in the editor.
import type { Connection } from 'vscode-languageserver/node';
import { isAtOrIn, type Rename } from '../api/rename';
import { followRenames, prepareRenames } from '../results/moved/followRenames';
import type { Workspace } from '../results/moved/workspace';
import { didRenameRequest, willRenameRequest } from '../api/protocol';
import type { Sessions } from '../session/sessions';
import { handle } from './handle';
import type { Publisher } from './publisher';

export function serveRenames(
  connection: Connection,
  { sessions, publisher, workspace }: { sessions: Sessions; publisher: Publisher; workspace: Workspace },
): void {
  /** A parse that went on would write its next page under the old name. */
  async function stopWork(renames: readonly Rename[]): Promise<void> {
    const isAffected = (path: string): boolean => renames.some(({ from }) => isAtOrIn(path, from));
    const affected = sessions.all.filter(({ path, file }) => isAffected(path) || isAffected(file.paths.markdown));
    await Promise.all(affected.map((session) => session.stop()));
  }

  connection.onRequest(
    willRenameRequest,
    handle(async ({ renames }) => {
      await stopWork(renames);
      await prepareRenames(renames, workspace);
      return null;
    }),
  );
  connection.onRequest(
    didRenameRequest,
    handle(async ({ renames }) => {
      const problems = await sessions.rearrange(async () => {
        // The editor gives no warning of an undo.
        await stopWork(renames);
        return followRenames(renames, workspace);
      });
      await publisher.followOpenFiles();
      return { problems };
    }),
  );
}
