// The tool that agents get, in VS Code and over MCP.

export const AGENT_LIMITS = {
  characters: { usual: 20_000, most: 100_000 },
  flags: 50,
  waitSeconds: { usual: 45, most: 600 },
};

export interface AgentCall {
  path: string;
  /** Such as `2,5-7`. */
  pages?: string;
  /** The characters of the first page that an earlier reply has given. */
  offset?: number;
  maxCharacters?: number;
  waitSeconds?: number;
  password?: string;
  /** Whether the outputs are written. Absent means yes, unless the source is an encrypted PDF. */
  save?: boolean;
}

export interface AgentReply {
  /** Absent where the pages are not saved. */
  outputPath?: string;
  /** 0 if the file has not been opened yet. */
  pageCount: number;
  /** The pages that `markdown` holds, whole or in part. */
  pages: string;
  flags: { page: number; regionId: string; code: string; message: string }[];
  /** Flags on those pages that are not listed. */
  moreFlags: number;
  /** What to call with next. Absent when all that was asked for has been given. */
  next?: Pick<AgentCall, 'pages' | 'offset' | 'save'>;
  /** What the job is doing, if the reply had to go without the next page. */
  progress?: string;
  notices: string[];
  markdown: string;
}

/** The facts, and then the document's text by itself, so that the one can't pass for the other. */
export function agentTexts({ markdown, ...facts }: AgentReply): string[] {
  const advice = facts.next ? '\nThere is more. Call this tool again with the same path and the values in "next".' : '';
  return [JSON.stringify(facts) + advice, markdown].filter((text) => text !== '');
}
