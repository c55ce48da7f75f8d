import * as l10n from '@vscode/l10n';
import { CodeActionKind, createConnection, TextDocumentSyncKind } from 'vscode-languageserver/node';
import { version } from '../../package.json';
import { DEFAULT_OPTIONS } from '../api/options';
import { acceptLicence } from '../models/store/admission';
import { clearCaches } from '../models/store/caches';
import { cardOf } from '../models/store/identify';
import { planBatch } from '../pipeline/batch';
import { modelIn } from '../pipeline/modelFolder';
import { findResult } from '../results/findResult';
import { pruneHistories } from '../results/historyFile';
import { Pipeline, type Job } from '../pipeline/pipeline';
import { Viewer } from '../pipeline/viewer';
import * as protocol from '../api/protocol';
import { regionOf } from '../markdown/edits/corrections';
import { exportRegion } from '../markdown/edits/export';
import { joinedText } from '../markdown/edits/joinedText';
import { Agents } from '../session/agents';
import { parseIntoFolder } from '../session/outputFolder';
import { readImage } from '../session/readImage';
import type { Tools } from '../session/session';
import { Sessions } from '../session/sessions';
import { serve } from './serve';
import { serveMarkdown } from './markdown';
import { modelStates } from './modelStates';
import { Publisher } from './publisher';
import { serveRenames } from './renames';
import { performTask } from './task';
import { ClientWorkspace } from './workspace';

const connection = createConnection();
const log = (text: string): void => connection.console.info(text.trimEnd());
const pipeline = new Pipeline(
  __dirname,
  { log, yields: true },
  (status) => void connection.sendNotification(protocol.statusNotification, status),
);
const viewer = new Viewer(__dirname, log);
const workspace = new ClientWorkspace(connection);
const tools: Tools = { pipeline, viewer, workspace };
const sessions: Sessions = new Sessions(tools, (session) => publisher.changed(session));
const publisher = new Publisher(connection, sessions, workspace);
const agents = new Agents(sessions);

function jobOf({ options, progressToken }: protocol.JobParams, signal: AbortSignal): Omit<Job, 'path'> {
  return {
    options: { ...DEFAULT_OPTIONS, ...options },
    signal,
    onProgress(progress) {
      if (progressToken !== undefined) void connection.sendProgress(protocol.parseProgress, progressToken, progress);
    },
  };
}

function parse(params: protocol.ParseParams, signal: AbortSignal): Promise<protocol.ParseResult> {
  const { path, overwrite, resume, background, stemIsShared, folder } = params;
  const job = { ...jobOf(params, signal), overwrite, resume, rank: background ? 'batch' : 'hand' } as const;
  if (folder !== undefined) return parseIntoFolder(pipeline, workspace, { ...job, path }, { folder, stemIsShared });
  return sessions.use(path, (session) => session.parse(job, { firstPageIsInView: !background }), { stemIsShared });
}

function configure({ unloadAfterSeconds, messages }: protocol.ServerSettings): void {
  if (unloadAfterSeconds !== undefined) pipeline.idleMs = 1000 * unloadAfterSeconds;
  if (messages) l10n.config({ contents: messages });
}

connection.onInitialize(({ initializationOptions, capabilities }) => {
  const settings = (initializationOptions as protocol.ServerSettings | null) ?? {};
  configure(settings);
  tools.historyFolder = settings.historyFolder;
  if (tools.historyFolder) pruneHistories(tools.historyFolder).catch((error: Error) => log(error.message));
  workspace.abilities = {
    listsFiles: settings.listsFiles ?? false,
    listsFolders: capabilities.workspace?.workspaceFolders ?? false,
    renames: capabilities.workspace?.workspaceEdit?.resourceOperations?.includes('rename') ?? false,
  };
  return {
    capabilities: {
      textDocumentSync: TextDocumentSyncKind.Incremental,
      hoverProvider: true,
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite] },
    },
    serverInfo: { name: 'pagefork', version },
  };
});
connection.onNotification(protocol.configureNotification, configure);

serve(connection, protocol.parseRequest, parse);
serve(connection, protocol.planRequest, ({ paths, out, exclusions }) => planBatch(paths, out, exclusions));
serve(connection, protocol.prepareRequest, async (work, signal) => ({
  notices: await pipeline.fetchAll(jobOf(work, signal)),
}));
serve(connection, protocol.modelsRequest, modelStates);
serve(connection, protocol.modelInRequest, async ({ folder }) => ({ name: await modelIn(folder) }));
serve(connection, protocol.acceptLicenceRequest, ({ model }) => acceptLicence(cardOf(model)).then(() => null));
serve(connection, protocol.clearCachesRequest, async () => {
  // A loaded model has its graphs mapped, and Windows deletes no such file.
  pipeline.closeIfIdle();
  return { freedBytes: await clearCaches() };
});
serve(connection, protocol.readImageRequest, (params, signal) =>
  readImage(pipeline, params, jobOf(params, signal), l10n.t),
);
serve(connection, protocol.pagesRequest, (params, signal) =>
  pipeline.pagesOf({ ...jobOf(params, signal), path: params.path }),
);
serve(connection, protocol.taskRequest, (params, signal) => performTask(pipeline, params, jobOf(params, signal)));
serve(connection, protocol.agentRequest, (params, signal) =>
  agents.call(params.call, jobOf(params, signal).options, signal),
);
connection.onNotification(protocol.stopAgentsNotification, ({ path }) => void agents.stop(path));
serve(connection, protocol.resultRequest, async ({ path }) => {
  const result = await sessions.rearrange(() => findResult(path, workspace));
  await publisher.followOpenFiles();
  return result ?? null;
});

serve(connection, protocol.pageJpegRequest, async (page, signal) => ({
  base64Jpeg: Buffer.from(await viewer.jpeg(page, page.longestSide, signal)).toString('base64'),
}));
serve(connection, protocol.cropRequest, async ({ box, ...page }) => ({
  base64Jpeg: Buffer.from(await viewer.crop(page, box)).toString('base64'),
}));
serve(connection, protocol.watchRequest, ({ path, password }) => publisher.watch(path, password).then(() => null));
connection.onNotification(protocol.unwatchNotification, ({ path }) => publisher.unwatch(path));
connection.onNotification(protocol.inViewNotification, ({ path, pages }) =>
  publisher.sessionOf(path)?.setInView(pages),
);

serve(connection, protocol.correctRequest, (params, signal) =>
  sessions.use(params.path, (session) => session.correct(jobOf(params, signal), params.correction)),
);
serve(connection, protocol.geometryRequest, (params, signal) =>
  sessions.use(params.path, (session) => session.geometryOf(jobOf(params, signal), params.regionId)),
);
serve(connection, protocol.regionRequest, ({ path, regionId }) =>
  sessions.use(path, async ({ file }) => {
    const map = await file.current();
    return map.current(regionOf(map, regionId).region);
  }),
);
serve(connection, protocol.exportRequest, ({ path, regionId, format }) =>
  sessions.use(path, async ({ file }) => {
    const map = await file.current();
    return { text: exportRegion(joinedText(map, regionOf(map, regionId).region), format) };
  }),
);
serveMarkdown(connection, publisher, viewer);
serveRenames(connection, publisher);

connection.onShutdown(async () => {
  await agents.stop();
  pipeline.close();
  viewer.close();
});
connection.listen();
