import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { LanguageClient, State, TransportKind, type RequestType } from 'vscode-languageclient/node';
import { causeOf, Failure } from '../server/util/failure';
import { cardNamed, type ModelCard } from '../server/api/modelCards';
import type { Progress } from '../server/api/progress';
import * as protocol from '../server/api/protocol';
import { saveMarkdown } from './markdownEditor';
import { failureCode, t } from './messages';
import { nodeRuntime, parseOptions, serverSettings, translations } from './settings';
import { serverKey } from './sharedServer';
import { confirm } from './ui';
import { filesEnding } from './workspaceFiles';

type Request<Params, Result> = RequestType<Params, Result, protocol.FailureData>;

export interface WorkOptions {
  /** The source that the work is on. */
  path?: string;
  token?: vscode.CancellationToken;
  onProgress?: (progress: Progress) => void;
  /** Gives the user's answer to a model's terms. By default they are shown each time. */
  answerTerms?: (show: () => Promise<boolean>) => Promise<boolean>;
}

/** The client of the language server, which is started on first use. */
export class Server {
  readonly log = vscode.window.createOutputChannel('Pagefork', { log: true });
  /** This fires at each start, also after a crash, so that whatever the server must know can be sent again. */
  readonly started = new vscode.EventEmitter<LanguageClient>();
  readonly stopped = new vscode.EventEmitter<void>();
  /** This fires when the pointer rests on a place in a Markdown file. */
  readonly hovered = new vscode.EventEmitter<{ document: vscode.TextDocument; position: vscode.Position }>();
  readonly #module: string;
  readonly #secrets: vscode.SecretStorage;
  readonly #storage: vscode.Uri;
  readonly #work = new Map<vscode.CancellationTokenSource, string | undefined>();
  #client: Promise<LanguageClient> | undefined;
  /** Jobs that fail at the same time share one dialog. */
  #licenceDialog: Promise<boolean> | undefined;

  constructor(context: vscode.ExtensionContext) {
    this.#module = context.asAbsolutePath('dist/server.js');
    this.#secrets = context.secrets;
    this.#storage = context.globalStorageUri;
    context.subscriptions.push(
      this.log,
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (change.affectsConfiguration('pagefork.runtime') && this.#client) {
          await this.stop();
          await this.client().catch((error: unknown) => this.log.error(causeOf(error)));
        } else if (change.affectsConfiguration('pagefork')) {
          await (await this.#running())?.sendNotification(protocol.configureNotification, serverSettings());
        }
      }),
    );
  }

  get isStarted(): boolean {
    return this.#client !== undefined;
  }

  async client(): Promise<LanguageClient> {
    const known = this.#client;
    // The client gives up after several crashes in a row.
    if ((await known?.catch(() => undefined))?.state === State.Stopped && this.#client === known) void this.stop();
    this.#client ??= this.#start();
    try {
      return await this.#client;
    } catch (error) {
      this.#client = undefined;
      this.log.error(causeOf(error));
      throw new Failure('setup', 'its background process did not start');
    }
  }

  async ask<Params, Result>(
    type: Request<Params, Result>,
    params: Params,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    return (await this.client()).sendRequest(type, params as never, token);
  }

  /** Sends a long request with the user's settings, so that `cancel` can stop it. A refused licence is asked about once. */
  async work<Params extends protocol.JobParams, Result>(
    type: Request<Params, Result>,
    params: Params,
    { path, token, onProgress, answerTerms = (show) => show() }: WorkOptions = {},
  ): Promise<Result> {
    const source = new vscode.CancellationTokenSource();
    const listeners = [token?.onCancellationRequested(() => source.cancel())];
    if (token?.isCancellationRequested) source.cancel();
    this.#work.set(source, path);
    try {
      const progressToken = onProgress && randomUUID();
      if (onProgress)
        listeners.push((await this.client()).onProgress(protocol.parseProgress, progressToken!, onProgress));
      const options = { ...parseOptions(path), serverKey: await serverKey(this.#secrets), ...params.options };
      const ask = (): Promise<Result> => this.ask(type, { ...params, options, progressToken }, source.token);
      return await ask().catch(async (error: unknown) => {
        const card = cardNamed(options.model);
        if (!card || failureCode(error) !== 'licence' || !(await answerTerms(() => this.askLicence(card)))) throw error;
        return ask();
      });
    } finally {
      this.#work.delete(source);
      for (const listener of listeners) listener?.dispose();
    }
  }

  /** Shows a model's terms, and records a yes. */
  async askLicence(card: ModelCard): Promise<boolean> {
    const question = t('Do you accept the licence of {0}?', card.title);
    this.#licenceDialog ??= confirm(question, card.terms?.(t).join('\n\n'), t('Accept'));
    const isAccepted = await this.#licenceDialog.finally(() => (this.#licenceDialog = undefined));
    if (isAccepted) await this.ask(protocol.acceptLicenceRequest, { model: card.name });
    return isAccepted;
  }

  /** Without `path`, it cancels all work. */
  cancel(path?: string): void {
    for (const [source, subject] of this.#work) if (path === undefined || path === subject) source.cancel();
    void this.#running().then((client) => client?.sendNotification(protocol.stopAgentsNotification, { path }));
  }

  async stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    // Disposing fails if the server has ended already.
    await client?.then((old) => old.dispose()).catch(() => {});
  }

  async #running(): Promise<LanguageClient | undefined> {
    const client = await this.#client?.catch(() => undefined);
    return client?.isRunning() ? client : undefined;
  }

  async #start(): Promise<LanguageClient> {
    const client = new LanguageClient(
      'pagefork',
      'Pagefork',
      // The transport is IPC, because a library's stray output would corrupt stdio.
      { module: this.#module, runtime: nodeRuntime(), transport: TransportKind.ipc },
      {
        documentSelector: [{ scheme: 'file', pattern: '**/*.md' }],
        outputChannel: this.log,
        initializationOptions: (): protocol.ServerSettings => ({
          ...serverSettings(),
          messages: translations(),
          listsFiles: true,
          historyFolder: vscode.Uri.joinPath(this.#storage, 'history').fsPath,
        }),
        middleware: {
          provideHover: (document, position, token, next) => {
            this.hovered.fire({ document, position });
            return next(document, position, token);
          },
        },
      },
    );
    // The client would show its own faults in the protocol's words. The work that they end reports them.
    client.error = (message, data: unknown) => this.log.error(data ? `${message} ${causeOf(data)}` : message);
    client.onRequest(protocol.saveRequest, async ({ markdownPath }) => {
      await saveMarkdown(markdownPath);
      return null;
    });
    client.onRequest(protocol.filesRequest, ({ suffix }) => filesEnding(suffix));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.started.fire(client);
      if (newState === State.Stopped) this.stopped.fire();
    });
    await client.start();
    return client;
  }
}
