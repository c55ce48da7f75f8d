// The tool that agents get, in VS Code and over MCP.
import type { ComposeOptions } from './options';

export const AGENT_LIMITS = {
  characters: { least: 100, usual: 20_000, most: 100_000 },
  flags: 50,
  waitSeconds: { usual: 45, most: 600 },
};

export interface AgentCall {
  path: string;
  /** A list of pages, such as `2,5-7`. */
  pages?: string;
  /** The number of characters of the first page that earlier replies have given. */
  offset?: number;
  maxCharacters?: number;
  waitSeconds?: number;
  password?: string;
  /** Whether the outputs are written. Absent means yes, unless the source is an encrypted PDF. */
  save?: boolean;
  /** These two shape the reply alone. By default they are those of the settings, which the saved Markdown follows. */
  flags?: ComposeOptions['flags'];
  frontMatter?: boolean;
}

export interface AgentReply {
  /** Absent where the pages are not saved. */
  outputPath?: string;
  /** This is 0 if the file has not been opened yet. */
  pageCount: number;
  /** The pages that `markdown` holds, whole or in part. */
  pages: string;
  flags: { page: number; regionId: string; code: string; message: string }[];
  /** The number of flags on those pages that `flags` leaves out. */
  moreFlags: number;
  /** The arguments of the next call. They are absent when all that was asked for has been given. */
  next?: Pick<AgentCall, 'pages' | 'offset' | 'save' | 'flags'>;
  /** What the job is doing, if the reply had to go without the next page. */
  progress?: string;
  notices: string[];
  markdown: string;
}

/** Gives the reply's facts and the document's text as separate texts, so that a document can't forge the facts. */
export function agentTexts({ markdown, ...facts }: AgentReply): string[] {
  const advice = facts.next ? '\nThere is more. Call this tool again with the same path and the values in "next".' : '';
  return [JSON.stringify(facts) + advice, markdown].filter((text) => text !== '');
}
