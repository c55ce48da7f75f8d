// Names a listing's language by its telltale syntax. Most printed listings are a few lines, too few for a statistical model.

// Characters. The start of a long listing is enough, and no sign is longer than the start of a line.
const SAMPLE = { listing: 4000, line: 200 };
// A sign that only one language has scores this much, and a hint 1. A language needs this score, and this lead over the next.
const SURE = 2;
const MIN_LEAD = 2;

interface Signs {
  sure: RegExp[];
  hints?: RegExp[];
  /** The language also has all the signs of this one, and wins over it by any of its own. */
  extends?: string;
}

/** The keys are the names that Markdown renderers know. */
// prettier-ignore
const LANGUAGES: Record<string, Signs> = {
  console: { sure: [/^\$ [a-z.][\w./-]*( |$)/m] },
  bash: {
    sure: [
      /^#!.*\b(ba|z)?sh\b/, /; (then|do)$/m, /^export [A-Z_]+=/m,
      /^(sudo )?((apt(-get)?|brew|pip3?|npm|yarn|gem|cargo|conda|dnf|yum) (install|add|run|update|build|create)|git (clone|checkout|commit|push)|docker (run|build|pull|compose))\b/m,
    ],
    hints: [/^(cd|mkdir|curl|wget|chmod|source|tar|echo|make) /m, /^ *(fi|done|esac)$/m, /^(python3?|sh|bash|node) \S+\.\w+/m, / --[a-z][\w-]+/],
  },
  python: {
    sure: [/^#!.*python/, /^ *(async )?def \w+\(.*\)( -> .+)?:$/m, /^from [\w.]+ import [\w*(]/m, /^import [\w.]+ as \w+$/m, /^>>> /m, /^ *(elif .*|except\b.*):$/m, /^class \w+(\(.*\))?:$/m],
    hints: [/^import [a-z][\w.]*$/m, /^ *(for \w.* in|if|while|with) .*:$/m, /\bself\.\w/, /[=(] ?(None|True|False)\b/, /^ *print\(.*\)$/m],
  },
  ruby: {
    sure: [/^#!.*ruby/, / do \|[\w, *]+\|$/m, /^ *(require(_relative)?|gem) ['"]\S+['"](,|$)/m, /^ *class [\w:]+ < [A-Z]/m, /^ *attr_(reader|accessor) :/m, /[{,(] ?:\w+ ?=>/],
    hints: [/^ *end$/m, /^ *def [\w.]+[?!]?(\(.*\))?$/m, /^ *elsif /m, /^ *puts /m, /\w :[a-z_]+(,|$)/m, /# => /, /^(?! *(for|while)).*[\w)'"] do$/m, /\b[A-Z]\w+::[A-Z]\w+\.\w/],
  },
  javascript: {
    sure: [/\bconsole\.(log|error)\(/, /\b(const|var|let) .+ = require\(/, /^import .+ from ['"]/m, /^export (default|const|function|async|class) /m, /\bmodule\.exports\b/, /\bdocument\.(getElement|querySelector)/],
    hints: [/^ *(const|var|let) [\w{[].* = /m, /\bfunction ?\w*\([^$]*\) ?\{/, /\) => [{(\w]/, / [=!]== /],
  },
  typescript: { extends: 'javascript', sure: [/\w\??: (string|number|boolean|void|unknown)(\[\])?[,;) ]/, /^(export )?(interface \w+ \{|type \w+ = [{'])/m] },
  java: { sure: [/\bSystem\.(out|err)\.print/, /^import (static )?[a-z]+(\.\w+)+(\.\*)?;$/m, /^package [\w.]+;$/m, /^ *@Override$/m, /\bvoid main\(String/] },
  csharp: { sure: [/^using [A-Z][\w.]*;$/m, /\bConsole\.Write/, /\{ get; (private )?(set; )?\}/] },
  c: { sure: [/^#include ?[<"][\w/]+\.h[>"]/m, /^int main ?\(/m], hints: [/\b(f?printf|malloc|sizeof) ?\(.*;$/m, /^#(define|ifn?def) \w/m, /^(typedef )?struct \w+ \{/m, /\b(char|void|int) \*\w/] },
  cpp: { extends: 'c', sure: [/^#include ?<\w+>/m, /\bstd::(cout|vector|string|endl|map|move|\w+_ptr)\b/, /^using namespace /m, /^template ?</m] },
  go: { sure: [/^func (\(.+\) )?\w+\(.*\{$/m, /\bfmt\.[A-Z]\w+\(/, /\berr != nil\b/], hints: [/^package \w+$/m, /\w := /] },
  rust: { sure: [/^ *(pub )?(async )?fn \w+(<.*>)?\(/m, /\blet mut \w/, /\b(println|vec|assert_eq)![([]/, /^use \w+(::[\w{*].*);$/m, /^#\[derive\(/m] },
  php: { sure: [/^<\?php/m, /\$this->\w/], hints: [/^ *\$\w+ = .*;$/m, /\$\w+->\w/] },
  r: { sure: [/^library\(\w+\)/m, /\w <- (function|c|data\.frame|read\.\w+)\(/, /^install\.packages\(/m], hints: [/^[\w.]+ <- /m, / %>%/] },
  sql: {
    sure: [/^ *SELECT\b[^;]*\bFROM +\w/m, /^ *select\b[^;.]*\bfrom +\w[^;]*;/m, /^ *(CREATE|ALTER|DROP) (TABLE|INDEX|VIEW|DATABASE) /im, /^ *(INSERT INTO|DELETE FROM) +\w/m, /^ *UPDATE +\w+\s+SET /m],
  },
  html: { sure: [/^<!doctype html/i, /^ *<(html|head|body|div|script|span|ul|form|link|p)( [\w-]+=.*)?>/m] },
  xml: { sure: [/^<\?xml /, /^ *<\w[\w:.-]* xmlns[:=]/m, /^ *<(dependency|groupId)>/m] },
  css: { sure: [/^ *(color|margin|padding|display|background|font|border)(-[a-z]+)*: [^;'"]+;$/m] },
  latex: { sure: [/^ *\\(documentclass|usepackage|newcommand|section)[[{]/m, /^ *\\begin\{\w+\*?\}/m] },
  dockerfile: { sure: [/^FROM \S+.*\n[^]*^(RUN|COPY|CMD|WORKDIR) /m] },
  diff: { sure: [/^@@ -\d+(,\d+)? \+\d+/m] },
};

const YAML_LINE = /^ *(#.*|---|- .*|[\w.-]+:( .*[^;,{])?| .[^;{]*[^;,{])?$/;
const YAML_NESTING = /^[\w.-]+:\n +(- |[\w.-]+:)/m;

/** Gives '' where the code does not tell. */
export function languageOf(code: string): string {
  if (isJson(code)) return 'json';
  const lines = code
    .slice(0, SAMPLE.listing)
    .split('\n')
    .map((line) => line.slice(0, SAMPLE.line));
  const sample = lines.join('\n');
  if (YAML_NESTING.test(sample) && lines.every((line) => YAML_LINE.test(line))) return 'yaml';
  // A session at a prompt may show any language.
  if (sample.startsWith('$ ')) return LANGUAGES.console.sure[0].test(sample) ? 'console' : '';

  const count = (signs: readonly RegExp[] = []): number => signs.filter((sign) => sign.test(sample)).length;
  const scores = new Map<string, number>();
  for (const [name, { sure, hints, extends: base }] of Object.entries(LANGUAGES)) {
    const own = SURE * count(sure) + count(hints);
    scores.set(name, own + (own > 0 && base ? scores.get(base)! : 0));
    if (own > 0 && base) scores.delete(base);
  }
  const [[best, score], [, next]] = [...scores].sort((a, b) => b[1] - a[1]);
  return score - next >= MIN_LEAD ? best : '';
}

function isJson(code: string): boolean {
  if (!/^\s*(\[\s*)?\{\s*"/.test(code)) return false;
  try {
    JSON.parse(code);
    return true;
  } catch {
    return false;
  }
}
