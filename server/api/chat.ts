// Translate and Ask can work on the parsed text, with any chat model on a server of the user's.
import type { TaskName } from './task';

export interface ChatOptions {
  /** The server's address. Empty means that of the option `server`. */
  server: string;
  /** The model's name there. Empty means the only one. */
  model: string;
  /** The tokens that a prompt and its reply may take together. 0 means what the server says. */
  context: number;
  /** The key for `server`. Absent means PAGEFORK_CHAT_KEY. */
  key?: string;
}

export const DEFAULT_CHAT: ChatOptions = { server: '', model: '', context: 0 };

export function isChatTask(task: TaskName): task is 'translate' | 'ask' {
  return task === 'translate' || task === 'ask';
}

/** Whether a chat model does the task. A page model that has the task keeps it, unless a chat server or model is named. */
export function goesToChat(
  task: TaskName,
  pageTasks: readonly TaskName[],
  pageServer: string,
  chat: ChatOptions,
): boolean {
  if (!isChatTask(task)) return false;
  return chat.server !== '' || (pageServer !== '' && (chat.model !== '' || !pageTasks.includes(task)));
}
