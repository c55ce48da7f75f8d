import type { Backend } from '../../kernels/backend';
import type { Monitor } from '../api/progress';
import type { Raster } from '../image/raster';
import type { Network } from './loading/network';
import type { PageModel } from './pageModel';
import type { Trial } from './probes/trial';
import type { ModelPaths } from './store/catalogue';

/** A family's model in this process. */
export interface LoadedModel extends PageModel, Pick<Network, 'backend' | 'kernels' | 'target'> {
  /** Reads a built-in sample, on which devices are compared and the machine is timed. */
  trial(): Promise<Trial>;
}

export interface ChatRequest {
  pictures: readonly Raster[];
  /** The user's turn, which follows the pictures. */
  prompt: string;
  system?: string;
  maxTokens: number;
  /** The tokens of the prompt and the reply together, for a server that takes its context with each request. */
  context?: number;
  repetitionPenalty?: number;
  /** The reply starts with this, and the model goes on from it. */
  opening?: string;
  /** The reply ends before any of these. */
  stop?: readonly string[];
  /** This is called with the reply so far, which starts again after a fault. */
  onText?: (text: string, tokens: number) => void;
}

export interface ChatReply {
  /** The special tokens are spelt out. */
  text: string;
  tokens: number;
  isTruncated: boolean;
}

/** One greedy answer from a model on a server. Any number may be asked for at once. */
export type Chat = (request: ChatRequest, monitor: Monitor) => Promise<ChatReply>;

/** One architecture, with its prompts and its output grammar. */
export interface Family {
  open(backend: Backend, paths: ModelPaths, report: Monitor['report']): Promise<LoadedModel>;
  /** Uses the same prompts and grammar on a server's copy of the model. It is absent where no server can run that. */
  overChat?(chat: Chat): PageModel;
}
