import { readFile } from 'node:fs/promises';
import { Tokenizer } from '@huggingface/tokenizers';

/** Text and tags are kept apart: text that spells a tag never becomes that tag's token. */
export interface Vocabulary {
  encode: (text: string) => number[];
  decode(tokens: readonly number[]): string;
  /** The token of a tag such as `<text>`. */
  tag(spelling: string): number;
  /** A tag's spelling, or undefined for a token of text. */
  spelling(token: number): string | undefined;
}

interface TokenizerFile {
  added_tokens: { id: number; content: string }[];
}

export async function loadVocabulary(path: string): Promise<Vocabulary> {
  const file = JSON.parse(await readFile(path, 'utf8')) as TokenizerFile;
  const spellings = new Map(file.added_tokens.map(({ id, content }) => [id, content]));
  const tags = new Map(file.added_tokens.map(({ id, content }) => [content, id]));
  const tokenizer = new Tokenizer({ ...file, added_tokens: [] }, {});
  return {
    encode: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
    decode: (tokens) =>
      tokens.length > 0 ? tokenizer.decode([...tokens], { clean_up_tokenization_spaces: false }) : '',
    spelling: (token) => spellings.get(token),
    tag(spelling) {
      const token = tags.get(spelling);
      if (token === undefined) throw new Error(`${path} has no token ${spelling}`);
      return token;
    },
  };
}

/**
 * Encodes a template of Pagefork's, in which all that is in angle brackets is a tag. Never pass it a document's text.
 */
export function templateTokens(vocabulary: Vocabulary, template: string): number[] {
  return template
    .split(/(<[^<>]+>)/)
    .flatMap((part, at) => (at % 2 === 1 ? vocabulary.tag(part) : vocabulary.encode(part)));
}

/** Spells text and tags as the model wrote them. */
export function spellOut(vocabulary: Vocabulary, tokens: readonly number[]): string {
  return splitAtTags(vocabulary, tokens)
    .map(({ tag, text }) => tag + text)
    .join('');
}

/** A tag and the text that follows it. Text before any tag has the empty tag. */
export interface TaggedText {
  tag: string;
  text: string;
}

export function splitAtTags(vocabulary: Vocabulary, tokens: readonly number[]): TaggedText[] {
  const runs: { tag: string; tokens: number[] }[] = [];
  for (const token of tokens) {
    const tag = vocabulary.spelling(token);
    if (tag !== undefined) runs.push({ tag, tokens: [] });
    else if (runs.length === 0) runs.push({ tag: '', tokens: [token] });
    else runs[runs.length - 1].tokens.push(token);
  }
  return runs.map((run) => ({ tag: run.tag, text: vocabulary.decode(run.tokens) }));
}
