import * as vscode from 'vscode';

/** An edit fails only if a key is pressed while it is being applied. */
const MAX_TRIES = 20;

interface TextRange {
  start: number;
  length: number;
}

/** Follows a text from the moment that the editor inserts it, so that it can be replaced for as long as the user leaves it alone. */
export class Insertion {
  /** This holds while nothing was typed between the insertion and its replacements, which are then one step to undo. */
  isSeamless = true;
  readonly #document: vscode.TextDocument;
  readonly #listener: vscode.Disposable;
  #place: TextRange | undefined;
  #isTouched = false;
  #isReplacing = false;
  /** The document's version when the inserted text last changed. */
  #version = 0;

  constructor(document: vscode.TextDocument, awaited: string, onInserted: () => void) {
    this.#document = document;
    this.#listener = vscode.workspace.onDidChangeTextDocument((event) => {
      const wasAwaited = !this.#place;
      if (wasAwaited && event.reason) return;
      for (const change of event.document === document ? event.contentChanges : []) this.#follow(change, awaited);
      if (wasAwaited && this.#place) onInserted();
    });
  }

  get isInserted(): boolean {
    return this.#place !== undefined;
  }

  /** Returns false if the user has changed the text, or closed the file. */
  async replace(text: string): Promise<boolean> {
    for (let tries = 0; tries < MAX_TRIES && this.#place && !this.#isTouched && !this.#document.isClosed; tries++)
      if (await this.#edit(this.#place, text)) return true;
    return false;
  }

  dispose(): void {
    this.#listener.dispose();
  }

  async #edit({ start, length }: TextRange, text: string): Promise<boolean> {
    const document = this.#document;
    const range = new vscode.Range(document.positionAt(start), document.positionAt(start + length));
    const indent = /^\s*/.exec(document.lineAt(range.start).text.slice(0, range.start.character))![0];
    const indented = text.replace(/\n(?=.)/g, `\n${indent}`);
    const editor = vscode.window.visibleTextEditors.find((one) => one.document === document);
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, range, indented);
    // The draft and the checked reading are undone as one, unless something was typed in between.
    const undoing = { undoStopBefore: document.version !== this.#version, undoStopAfter: false };
    this.isSeamless &&= !undoing.undoStopBefore;
    this.#isReplacing = true;
    try {
      return await (editor?.edit((builder) => builder.replace(range, indented), undoing) ??
        vscode.workspace.applyEdit(edit));
    } finally {
      this.#isReplacing = false;
    }
  }

  #follow({ rangeOffset, rangeLength, text }: vscode.TextDocumentContentChangeEvent, awaited: string): void {
    const place = this.#place;
    if (!place) {
      if (text !== awaited) return;
      this.#place = { start: rangeOffset, length: text.length };
      this.#version = this.#document.version;
    } else if (rangeOffset + rangeLength <= place.start) {
      place.start += text.length - rangeLength;
    } else if (this.#isReplacing && rangeOffset === place.start && rangeLength === place.length) {
      place.length = text.length;
      this.#version = this.#document.version;
    } else if (rangeOffset < place.start + place.length) {
      this.#isTouched = true;
    }
  }
}
