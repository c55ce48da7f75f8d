// Parses a model's flowchart, and writes it again with nothing but its nodes, edges and groups.
// Mermaid can also hold links, pictures, scripts, styles and settings, and none of them gets through.

const HEAD = /^(?:graph|flowchart)\b\s*(TB|TD|BT|LR|RL)?/i;
const NAME = /^\s*([\p{L}\p{N}_]+)/u;
const SHAPES = ['((( )))', '(( ))', '([ ])', '[[ ]]', '[( )]', '{{ }}', '[/ /]', '[ ]', '( )', '{ }', '> ]'].map(
  (pair) => pair.split(' '),
);
// A split arrow has its text in the middle, and the other kind has it at the end.
const SPLIT_ARROW = /^\s*(?<back><?)(?<line>--|==|-\.) +(?![-=.>])(?<text>.+?) *(?:--|==|\.-)[-=]*(?<point>>?)/;
const ARROW = /^\s*(?<back><?)(?<line>--|==|-\.)[-=.]*(?<point>>?)\s*(?:\|(?<text>[^|]*)\|)?/;
const LINES: Record<string, [plain: string, pointed: string]> = {
  '--': ['---', '-->'],
  '==': ['===', '==>'],
  '-.': ['-.-', '-.->'],
};
const DECORATION = /^(%%|(click|style|classDef|class|linkStyle|direction)\s)/;

export interface Flowchart {
  source: string;
  labels: string[];
  /** This is false if a statement could not be parsed, and so is left out. */
  isWhole: boolean;
}

/** Returns undefined if the text is not a flowchart. It never throws. */
export function rewriteFlowchart(text: string): Flowchart | undefined {
  const statements = text.match(/(?:"[^"\n]*"|#\w+;|&#?\w+;|[^;\n])+/g)?.map((statement) => statement.trim()) ?? [];
  const start = statements.findIndex((statement) => HEAD.test(statement));
  if (start < 0) return undefined;
  const writer = new FlowchartWriter();
  const lines = statements
    .slice(start + 1)
    .filter((statement) => statement !== '' && !DECORATION.test(statement))
    .map((statement) => writer.statement(statement));
  const body = [...lines.filter((line) => line !== undefined), ...Array<string>(writer.depth).fill('end')];
  if (body.length === 0) return undefined;
  const head = `flowchart ${HEAD.exec(statements[start])![1]?.toUpperCase() ?? 'TD'}`;
  return { source: [head, ...body].join('\n  '), labels: writer.labels, isWhole: !lines.includes(undefined) };
}

class FlowchartWriter {
  readonly labels: string[] = [];
  depth = 0;
  /** Every node gets a new id, since a name such as `end` or `click` would be a keyword. */
  readonly #ids = new Map<string, string>();
  #rest = '';

  statement(text: string): string | undefined {
    if (text === 'end') return this.depth > 0 && this.depth-- ? text : undefined;
    const [, name, title] = /^subgraph\s+(?:(\S+?)\s*\[(.*)\]$|.*)/.exec(text) ?? [];
    if (/^subgraph\s/.test(text)) {
      const rest = text.slice('subgraph'.length).trim();
      this.depth++;
      return `subgraph ${this.#idOf(name ?? rest)}[${this.#label(title ?? rest)}]`;
    }
    this.#rest = text;
    const parts = [this.#node()];
    while (this.#rest.trim() !== '' && !parts.includes(undefined)) parts.push(this.#link(), this.#node());
    return parts.includes(undefined) ? undefined : parts.join(' ');
  }

  #take(pattern: RegExp): RegExpExecArray | undefined {
    const match = pattern.exec(this.#rest) ?? undefined;
    this.#rest = this.#rest.slice(match?.[0].length);
    return match;
  }

  #idOf(name: string): string {
    return this.#ids.get(name) ?? this.#ids.set(name, `n${this.#ids.size + 1}`).get(name)!;
  }

  #node(): string | undefined {
    const name = this.#take(NAME)?.[1];
    if (name === undefined) return undefined;
    const isNew = !this.#ids.has(name);
    const id = this.#idOf(name);
    const [open, close] = SHAPES.find(([start, end]) => this.#rest.startsWith(start) && this.#rest.includes(end)) ?? [];
    let shape = isNew ? `[${quoted(name)}]` : '';
    if (open) {
      const quote = /^\s*"[^"]*"/.exec(this.#rest.slice(open.length))?.[0] ?? '';
      const end = this.#rest.indexOf(close, open.length + quote.length);
      if (end < 0) return undefined;
      shape = open + this.#label(this.#rest.slice(open.length, end)) + close;
      this.#rest = this.#rest.slice(end + close.length);
    }
    this.#take(/^:::[\w-]+/);
    return id + shape;
  }

  #link(): string | undefined {
    if (this.#take(/^\s*&/)) return '&';
    const { back, line, point, text } = (this.#take(SPLIT_ARROW) ?? this.#take(ARROW))?.groups ?? {};
    if (!line) return undefined;
    return (point && back) + LINES[line][point ? 1 : 0] + (text?.trim() ? `|${this.#label(text)}|` : '');
  }

  #label(written: string): string {
    const text = written
      .trim()
      .replace(/^"(.*)"$/, '$1')
      .replace(/<br\s*\/?>|\\n/gi, ' ');
    this.labels.push(text);
    return quoted(text);
  }
}

/** Every mark that could be Mermaid's, Markdown's or HTML's is written as its code point. */
function quoted(text: string): string {
  return `"${text.replace(/[^\p{L}\p{N}\p{M} .,?!+/'-]/gu, (mark) => `#${mark.codePointAt(0)};`) || ' '}"`;
}
