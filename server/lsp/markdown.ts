// What the server does for an open Markdown file.
import { t } from '@vscode/l10n';
import { CodeActionTriggerKind, MarkupKind, type Connection } from 'vscode-languageserver/node';
import { cropOf } from '../api/flagPlace';
import type { Viewer } from '../pipeline/viewer';
import { rangeOfRequest, regionAtRequest } from '../api/protocol';
import { typingPlace } from '../markdown/edits/typingPlace';
import type { Session } from '../session/session';
import { codeActionsOf, flagsIn, sourceStateOf } from './flags';
import { serve } from './serve';
import { linesOf, pathOf, rangeIn } from './positions';
import type { Publisher } from './publisher';

export function serveMarkdown(connection: Connection, publisher: Publisher, viewer: Viewer): void {
  const { sessions, workspace } = publisher;
  const sessionOf = (uri: string): Promise<Session | undefined> => publisher.sessionOfMarkdown(pathOf(uri) ?? '');
  const changed = async (session: Session | undefined): Promise<void> => {
    // The result catches up at once, so that no step of Undo is missed. A fault comes up again when the change is published.
    await session?.file.sync().catch(() => {});
    if (session) publisher.changed(session);
  };

  workspace.documents.onDidChangeContent(({ document }) => void sessionOf(document.uri).then(changed));
  workspace.documents.onDidClose(({ document: { uri } }) => {
    const session = publisher.knownMarkdown(pathOf(uri) ?? '');
    // A file that was renamed has no session by now.
    void connection.sendDiagnostics({ uri, diagnostics: [] });
    void changed(session);
  });

  connection.onCodeAction(async ({ textDocument, range, context }) => {
    // A save may wait for code actions, which would wait for the save.
    if (workspace.saving.has(textDocument.uri)) return [];
    const session = await sessionOf(textDocument.uri);
    // Any region can be read again, but a light bulb on every line would hide those that matter.
    const isUnasked = context.triggerKind === CodeActionTriggerKind.Automatic && context.diagnostics.length === 0;
    return session && !isUnasked
      ? codeActionsOf(session, await session.file.current(), range, await sourceStateOf(session))
      : [];
  });

  connection.onHover(async ({ textDocument, position }) => {
    const session = await sessionOf(textDocument.uri);
    const map = await session?.file.current();
    const placed = map && flagsIn(map, { start: position, end: position }).at(0);
    if (!session || !placed) return null;
    const page = { path: session.path, password: session.password, page: placed.page.number };
    // Without the source, the diagnostic still says what is in doubt.
    const jpeg = await viewer.crop(page, cropOf(placed.page, placed.region, placed.flag)).catch(() => undefined);
    const value =
      jpeg && `![${t('Page {0}', page.page)}](data:image/jpeg;base64,${Buffer.from(jpeg).toString('base64')})`;
    return value ? { contents: { kind: MarkupKind.Markdown, value }, range: rangeIn(map, placed) } : null;
  });

  serve(connection, regionAtRequest, async ({ markdownPath, position }) => {
    const session = await publisher.sessionOfMarkdown(markdownPath);
    const map = await session?.file.current();
    const found = map?.regionAt(linesOf(map).offsetAt(position));
    if (!session || !map || !found) return null;
    const flags = flagsIn(map, { start: position, end: position })
      .filter(({ region, flag }) => region.id === found.region.id && flag.span)
      .map(({ index }) => index);
    const { region, page, isInside } = found;
    const offset = linesOf(map).offsetAt(position) - map.extentOf(region).start + (region.trim?.[0] ?? 0);
    return { path: session.path, regionId: region.id, page, isInside, flags, offset };
  });

  serve(connection, rangeOfRequest, ({ path, regionId, spot }) =>
    sessions.use(path, async ({ file }) => {
      const map = await file.current();
      const region = map.find(regionId)?.region;
      const extent = region && (spot ? typingPlace(map, region, spot) : map.extentOf(region));
      return extent ? { markdownPath: file.paths.markdown, range: rangeIn(map, extent) } : null;
    }),
  );
}
