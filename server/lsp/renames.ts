// What the server does when the user renames or moves files in the editor.
import type { Connection } from 'vscode-languageserver/node';
import { isAtOrIn, type Rename } from '../api/rename';
import { followRenames, prepareRenames } from '../results/moved/followRenames';
import { didRenameRequest, willRenameRequest } from '../api/protocol';
import { serve } from './serve';
import type { Publisher } from './publisher';

export function serveRenames(connection: Connection, publisher: Publisher): void {
  const { sessions, workspace } = publisher;

  /** A parse that went on would write its next page under the old name. */
  async function stopWork(renames: readonly Rename[]): Promise<void> {
    const isAffected = (path: string): boolean => renames.some(({ from }) => isAtOrIn(path, from));
    const affected = sessions.all.filter(({ path, file }) => isAffected(path) || isAffected(file.paths.markdown));
    await Promise.all(affected.map((session) => session.stop()));
  }

  serve(connection, willRenameRequest, async ({ renames }) => {
    await stopWork(renames);
    await prepareRenames(renames, workspace);
    return null;
  });
  serve(connection, didRenameRequest, async ({ renames }) => {
    const problems = await sessions.rearrange(async () => {
      // The editor sends no `willRename` before it undoes a rename.
      await stopWork(renames);
      return followRenames(renames, workspace);
    });
    await publisher.followOpenFiles();
    return { problems };
  });
}
