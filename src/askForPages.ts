import * as vscode from 'vscode';
import type { ParseOptions } from '../server/api/options';
import { parsePageRanges } from '../server/api/pageRanges';
import { causeText, t } from './messages';

/** Returns undefined if the user cancels. */
export async function askForPages(prompt: string, value?: string): Promise<ParseOptions['pages']> {
  const text = await vscode.window.showInputBox({ prompt, value, placeHolder: '2,5-7', validateInput: problemWith });
  return text ? parsePageRanges(text) : undefined;
}

function problemWith(text: string): string | undefined {
  try {
    return void parsePageRanges(text);
  } catch (error) {
    return text.trim() === '' ? t('Give pages such as 2,5-7') : causeText(error);
  }
}
