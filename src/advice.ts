// Says what to do about a failure, in the editor's terms. The server words its causes for the command line and for agents too.
import type { Translate } from '../server/api/labels';
import type { FailureCode } from '../server/util/failure';

/** A button, and the command that it runs. */
export interface Remedy {
  title: string;
  run: [command: string, ...args: string[]];
}

export interface Explanation {
  /** A sentence. It is absent where there is nothing to be done. */
  advice?: string;
  cause: string;
  remedies: Remedy[];
}

export interface Fault {
  /** `lost` is for a request that the language server never answered. */
  code?: FailureCode | 'lost';
  /** In English. */
  cause: string;
  /** The cause in the user's language, if it has a translation. */
  translated?: string;
}

type Rule = [cause: RegExp, advice: string, ...remedies: Remedy[]];

/** The server's own advice, where it names a flag, a variable or a command that the editor has a button for. */
const FOR_OTHERS =
  /; (try --precision|set its key in|go online once|name \w+ with --|choose .* as the model).*|, with "Pagefork: .*/;
/** Most causes end in advice after a semicolon. The words that are ruled out start a remark. */
const OWN_ADVICE = /; (?!(the|it|its|does|Pagefork)\b)[^;]*$/;
const NATIVE_FAILURE = /^(.* does not load on \S+)\. (.*) (\(.*\))$/;

export function explain({ code, cause, translated = cause }: Fault, t: Translate): Explanation {
  if (code === 'lost')
    return { advice: t('Try again.'), cause: t('its background process stopped'), remedies: [buttons(t).log] };
  const native = NATIVE_FAILURE.exec(cause);
  if (native)
    return { advice: `${native[2]}.`, cause: `${native[1]} ${native[3]}`, remedies: [buttons(t).settings('runtime')] };
  const isOfSetUp = code === 'setup' || code === 'licence' || code === 'usage';
  const rule = (isOfSetUp ? setUpRules(t) : []).find(([pattern]) => pattern.test(cause));
  if (rule) return applied(rule, translated.replace(FOR_OTHERS, ''));
  const split = OWN_ADVICE.test(cause) && /^(.*)(?:; |；)(.)(.*)$/.exec(translated);
  if (split) return { advice: t('{0}.', split[2].toUpperCase() + split[3]), cause: split[1], remedies: [] };
  const other = fileRules(t).find(([pattern]) => pattern.test(cause));
  if (other) return applied(other, translated);
  const isUnforeseen = code === undefined || code === 'setup';
  return isUnforeseen
    ? { advice: t('Try again, and if that fails, look in the log.'), cause: translated, remedies: [buttons(t).log] }
    : { cause: translated, remedies: [] };
}

/** A notice is a whole sentence. Only those about a missing model need advice. */
export function explainNotice(notice: string, t: Translate): Explanation {
  if (!/^There is no line reader|^The task was done without/.test(notice)) return { cause: notice, remedies: [] };
  const { download, settings } = buttons(t);
  return {
    advice: t('Download the models to read scans and pictures better.'),
    cause: notice.replace(/; go online once[^)]*/, ''),
    remedies: [download, settings('')],
  };
}

function applied([, advice, ...remedies]: Rule, cause: string): Explanation {
  return { advice, cause, remedies };
}

function buttons(
  t: Translate,
): Record<'download' | 'model' | 'key' | 'log', Remedy> & { settings: (name: string) => Remedy } {
  return {
    download: { title: t('Download'), run: ['pagefork.downloadModels'] },
    model: { title: t('Choose a Model'), run: ['pagefork.chooseModel'] },
    key: { title: t('Set the Key'), run: ['pagefork.setServerKey'] },
    log: { title: t('Show Log'), run: ['pagefork.showLog'] },
    settings: (name) => ({ title: t('Open Settings'), run: ['pagefork.openMachineSettings', `pagefork.${name}`] }),
  };
}

/** The first that matches counts. */
function setUpRules(t: Translate): Rule[] {
  const { download, model, key, log, settings } = buttons(t);
  return [
    [/accepted its licence/, t('Download the model and accept its licence, or choose another.'), download, model],
    [
      /while Pagefork is offline/,
      t("Turn off the Offline setting, or clear the server's address."),
      settings('offline'),
    ],
    [
      /Pagefork is offline/,
      t('Turn off the Offline setting to download the model, or choose a folder that holds it.'),
      settings('offline'),
      model,
    ],
    [/set its key/, t("Set the server's key."), key],
    [/ cannot (translate|answer)/, t('Set a chat server, or choose another model.'), settings('chat'), model],
    [/chat model's context/, t('Give the chat model a larger context.'), settings('chat')],
    [/chat model/, t('Choose the chat server and its model in the settings.'), settings('chat')],
    [/the chat server/, t('Check that the server is running, and its address.'), settings('chat')],
    [/--precision/, t('Set the precision to f32, or choose another model.'), settings('precision'), model],
    [/line reader/, t("Correct the line reader's folder, or clear that setting."), settings('lineReader')],
    [
      /the model (folder|")|model_type|from another model| cannot .*; choose|of memory|server can run/,
      t('Choose another model.'),
      model,
    ],
    [/(the|compatible) server/, t('Check that the server is running, and its address.'), settings('server')],
    [/the mirror|the proxy|certificate file/, t('Correct the download settings.'), settings('download')],
    [
      /could not download|HTTP \d|expected hash|sent something other|list of/,
      t('Check the network and the proxy, or set a mirror. Then download again.'),
      download,
      settings('download'),
    ],
    [/process did not start/, t('Check the Runtime setting, or install Pagefork again.'), settings('runtime'), log],
    [/\bGPU\b/, t('Set the device to auto or cpu.'), settings('device')],
  ];
}

function fileRules(t: Translate): Rule[] {
  return [
    [/disk is full|disk quota/, t('Free some disk space, and try again.')],
    [/permission denied|read-only/, t('Check the permissions, or copy the file to a folder of your own.')],
    [/another program has it open/, t('Close it in the other program, and try again.')],
    [/no such file/, t('Check that the file is still there.')],
    [/is damaged|is empty|is not a PDF/, t('Get a new copy, or save it again as PDF or PNG.')],
    [/and the limit is/, t('Split the file, or make it smaller.')],
    [/needs a password|password is wrong/, t('Parse this file by itself, and give its password.')],
    [/did not write|holds the result of/, t('Parse this file by itself, and choose Replace.')],
    [/in this box|box is not on the page/, t('Draw the box around some writing.')],
    [/not parsed yet/, t('Parse the page first.')],
    [/no longer in the result/, t('Select the region again.')],
    [/has no PDF or image/, t('Choose another folder.')],
    [/takes up to \d+ pages/, t('Choose fewer pages.')],
  ];
}
