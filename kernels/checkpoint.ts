import { dirname } from 'node:path';
import { Safetensors, type Weights } from './safetensors';

/** The tensors that a model needs, by their whole names. */
export type TensorShapes = Record<string, readonly number[]>;

/** A model's tensors, in one safetensors file or in several shards. */
export class Checkpoint implements Weights {
  readonly #folder: string;
  readonly #shards: Safetensors[];

  constructor(paths: readonly string[]) {
    this.#folder = dirname(paths[0]);
    this.#shards = paths.map((path) => new Safetensors(path));
  }

  has(name: string): boolean {
    return this.#shards.some((shard) => shard.has(name));
  }

  shape(name: string): readonly number[] {
    return this.#shardOf(name).shape(name);
  }

  floats(name: string): Float32Array {
    return this.#shardOf(name).floats(name);
  }

  row(name: string, index: number): Float32Array {
    return this.#shardOf(name).row(name, index);
  }

  /** Throws at the first tensor that is missing or has another shape. */
  check(shapes: TensorShapes): void {
    for (const [name, wanted] of Object.entries(shapes)) {
      const [found, needed] = [this.shape(name), wanted].map((shape) => `[${shape.join(', ')}]`);
      if (found !== needed) throw new Error(`the tensor ${name} in ${this.#folder} is ${found}, and must be ${needed}`);
    }
  }

  #shardOf(name: string): Safetensors {
    const shard = this.#shards.find((file) => file.has(name));
    if (!shard) throw new Error(`the weights in ${this.#folder} have no tensor ${name}`);
    return shard;
  }
}
