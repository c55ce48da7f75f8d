// Tells code and a terminal's output from a receipt or a typed letter, which are monospaced too.
import { languageOf } from '../../text/codeLanguage';
import { hasProgramSigns } from '../../text/patterns';
import { hasPrompt } from '../../text/prompts';

// A path, a file and line, an option, a name with an underscore or a call, and a log's level. It takes two of them.
const TRACES =
  /(^|[\s"'(])[.~]{0,2}\/[a-z][\w.-]*\/\w|\w\.[a-z]{1,4}:\d|\s--[a-z]|[a-z]_[a-z]|[a-z]\(\)|\b(INFO|WARN|DEBUG|ERROR)\b/gm;
// A form's boxes and a receipt's rules and numbers are no program's signs.
const PRINTED_SIGNS = /\[[ xX]?\]|={4,}|#\d|(?<= |^)\([\w .,%-]+\)/gm;

export function looksLikeCode(text: string): boolean {
  if (languageOf(text) !== '' || hasPrompt(text) || (text.match(TRACES)?.length ?? 0) >= 2) return true;
  return hasProgramSigns(text.replace(PRINTED_SIGNS, '').replace(/ +/g, ' '));
}
