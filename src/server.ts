import * as vscode from 'vscode';
import { LanguageClient, ResponseError, TransportKind } from 'vscode-languageclient/node';
import type { FailureData } from '../server/protocol';

/** The language server, started on first use. */
export class Server {
  readonly #module: string;
  #client: Promise<LanguageClient> | undefined;

  constructor(context: vscode.ExtensionContext) {
    this.#module = context.asAbsolutePath('dist/server.js');
  }

  async client(): Promise<LanguageClient> {
    this.#client ??= this.#start();
    try {
      return await this.#client;
    } catch (error) {
      this.#client = undefined;
      throw error;
    }
  }

  async stop(): Promise<void> {
    await (await this.#client)?.dispose();
  }

  async #start(): Promise<LanguageClient> {
    const runtime = vscode.workspace.getConfiguration('pagefork').get<string>('runtime') || undefined;
    // IPC, because a library's stray output would corrupt stdio.
    const client = new LanguageClient(
      'pagefork',
      'Pagefork',
      { module: this.#module, runtime, transport: TransportKind.ipc },
      {},
    );
    await client.start();
    return client;
  }
}

export function failureCode(error: unknown): FailureData['code'] {
  return error instanceof ResponseError ? (error.data as FailureData | undefined)?.code : undefined;
}
