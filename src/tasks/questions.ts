import * as vscode from 'vscode';
import { fieldProblem, parseFieldNames } from '../../server/api/fieldNames';
import type { TaskName } from '../../server/api/task';
import type { Task } from '../../server/api/taskResult';
import { t } from '../messages';

/** Returns undefined if the user cancels. Each question starts with its last answer, since a task is often repeated. */
export async function askForTask(task: TaskName, memory: vscode.Memento, chatHost?: string): Promise<Task | undefined> {
  async function ask(options: vscode.InputBoxOptions): Promise<string | undefined> {
    const key = `task.${task}`;
    const title = chatHost && t('The text will be sent to {0}', chatHost);
    const answer = await vscode.window.showInputBox({
      title,
      value: memory.get(key),
      ignoreFocusOut: true,
      ...options,
    });
    if (answer?.trim()) await memory.update(key, answer);
    return answer?.trim() || undefined;
  }

  switch (task) {
    case 'fields': {
      const list = await ask({
        prompt: t('Which fields? Name their printed labels, with | between two labels of one field.'),
        placeHolder: t('Invoice number, Date, Total|Amount due'),
        validateInput: (text) => fieldProblem(parseFieldNames(text), t),
      });
      return list === undefined ? undefined : { task, names: parseFieldNames(list) };
    }
    case 'translate': {
      const language = await ask({ prompt: t('Into which language?') });
      return language === undefined ? undefined : { task, language };
    }
    case 'ask': {
      const question = await ask({ prompt: t('What is your question?') });
      return question === undefined ? undefined : { task, question };
    }
    default:
      return { task };
  }
}
