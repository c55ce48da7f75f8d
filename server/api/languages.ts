// Turns the languages that a user names into the scripts that they are written in.
import { uniq } from 'es-toolkit';
import { Failure } from '../util/failure';
import { SCRIPTS, type Script } from '../core/scripts';

/** By ISO 15924 code. */
const SCRIPT_OF_CODE: Record<string, Script> = {
  Cyrl: 'Cyrillic',
  Grek: 'Greek',
  Kore: 'Korean',
  Hang: 'Korean',
  Arab: 'Arabic',
  Hebr: 'Hebrew',
  Deva: 'Devanagari',
  Thai: 'Thai',
};
const CODES_OF_ENGINE = ['Latn', 'Hans', 'Hant', 'Hani', 'Jpan'];
/** These are Tesseract's names, where they are no language's code or name. */
const ALIASES: Record<string, string> = { hangul: 'ko', chi_sim: 'zh', chi_tra: 'zh', grc: 'el', latin: 'en' };
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

export interface Language {
  /** Its ISO 639 code. It is absent where only a script was named. */
  code?: string;
  /** It is absent where the OCR engine reads the language itself. */
  script?: Script;
}

/** Parses the `language` option: codes such as `ru`, `rus` or `sr-Latn`, or English names of languages or scripts. `auto` gives nothing. */
export function parseLanguages(option: string): Language[] | undefined {
  const names = option
    .toLowerCase()
    .split(/[\s,+]+/)
    .filter(Boolean);
  return names.length === 0 || names.join() === 'auto' ? undefined : uniq(names).map(languageNamed);
}

function languageNamed(name: string): Language {
  const script = SCRIPTS.find((known) => known.toLowerCase() === name);
  if (script) return { script };
  const locale = localeNamed(Object.hasOwn(ALIASES, name) ? ALIASES[name] : name);
  const written = locale?.script;
  if (locale && written && CODES_OF_ENGINE.includes(written))
    return { code: locale.language, script: locale.language === 'vi' ? 'Vietnamese' : undefined };
  if (locale && written && written in SCRIPT_OF_CODE) return { code: locale.language, script: SCRIPT_OF_CODE[written] };
  const scripts = `Latin, Chinese, Japanese, ${SCRIPTS.join(', ')}`;
  const fault = written ? 'is in a script that is not read from pixels' : 'is not known';
  throw new Failure('usage', `the language "${name}" ${fault}; give auto, a code such as ru, or one of: ${scripts}`);
}

/** The locale has its likeliest script filled in. */
function localeNamed(name: string): Intl.Locale | undefined {
  if (/^[a-z]{2,3}([-_][a-z]{4})?([-_][a-z]{2})?$/.test(name))
    return new Intl.Locale(name.replaceAll('_', '-')).maximize();
  const english = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  const codes = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  const code = codes.find((one) => english.of(one)?.toLowerCase() === name);
  return code === undefined ? undefined : new Intl.Locale(code).maximize();
}
