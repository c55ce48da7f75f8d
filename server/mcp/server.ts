import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import { contributes, version } from '../../package.json';
import { AGENT_LIMITS, agentTexts, type AgentCall } from '../api/agentTool';
import { causeOf, hasCode } from '../util/failure';
import type { ParseOptions } from '../api/options';
import { Pipeline } from '../pipeline/pipeline';
import { Viewer } from '../pipeline/viewer';
import { Agents } from '../session/agents';
import { NO_WORKSPACE } from '../results/moved/workspace';
import { Sessions } from '../session/sessions';

// The models are unloaded after this long without a job.
const IDLE_MS = 300_000;

// The manifest describes the same tool to VS Code's agents.
const [{ modelDescription, inputSchema }] = contributes.languageModelTools;
const about = (name: keyof AgentCall): z.core.$ZodCheck<unknown> =>
  z.describe(inputSchema.properties[name].description);

const INPUT = {
  path: z.string().check(about('path')),
  pages: z.optional(z.string().check(about('pages'))),
  offset: z.optional(z.int().check(z.minimum(0), about('offset'))),
  maxCharacters: z.optional(
    z
      .int()
      .check(z.minimum(AGENT_LIMITS.characters.least), z.maximum(AGENT_LIMITS.characters.most), about('maxCharacters')),
  ),
  waitSeconds: z.optional(
    z.number().check(z.minimum(0), z.maximum(AGENT_LIMITS.waitSeconds.most), about('waitSeconds')),
  ),
  password: z.optional(z.string().check(about('password'))),
  save: z.optional(z.boolean().check(about('save'))),
  flags: z.optional(z.enum(['separate', 'inline']).check(about('flags'))),
  frontMatter: z.optional(z.boolean().check(about('frontMatter'))),
};

/** Serves until standard input ends, or the signal fires. Finished pages are written either way. */
export async function serveMcp(options: ParseOptions, signal: AbortSignal): Promise<void> {
  const log = (text: string): void => void process.stderr.write(`${text.trimEnd()}\n`);
  const pipeline = new Pipeline(__dirname, { log });
  const viewer = new Viewer(__dirname, log);
  pipeline.idleMs = IDLE_MS;
  const agents = new Agents(new Sessions({ pipeline, viewer, workspace: NO_WORKSPACE }));

  const server = new McpServer({ name: 'pagefork', version });
  const annotations = { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false };
  server.registerTool(
    'parse_document',
    { title: 'Parse a PDF or an image to Markdown', description: modelDescription, inputSchema: INPUT, annotations },
    async (call, extra): Promise<CallToolResult> => {
      try {
        const reply = await agents.call(call, options, extra.signal);
        return { content: agentTexts(reply).map((text) => ({ type: 'text', text })) };
      } catch (error) {
        const text = `${call.path}: ${causeOf(error)}${hasCode(error, 'password') ? '; ask the user for it, and pass "password"' : ''}`;
        return { isError: true, content: [{ type: 'text', text }] };
      }
    },
  );

  const ended = new Promise((resolve) => {
    process.stdin.once('end', resolve);
    signal.addEventListener('abort', resolve);
  });
  await server.connect(new StdioServerTransport());
  await ended;
  await agents.stop();
  await server.close();
  pipeline.close();
  viewer.close();
}
