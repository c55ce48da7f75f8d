// Loads the WebAssembly modules that the build assembles from this project's .wat files.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const PAGE_BYTES = 2 ** 16;

export interface WasmMemory {
  buffer: ArrayBuffer;
  grow(pages: number): number;
}

// Node.js has it, and its type comes only with the DOM's.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

/** `name` is one of the `imports` of package.json. */
export function loadWasm<Exports>(name: string): Exports {
  const bytes = readFileSync(createRequire(__filename).resolve(name));
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as Exports;
}

/** Grows the memory to at least this size. That ends all views of its old buffer. */
export function reserve(memory: WasmMemory, bytes: number): ArrayBuffer {
  const lack = bytes - memory.buffer.byteLength;
  if (lack > 0) memory.grow(Math.ceil(lack / PAGE_BYTES));
  return memory.buffer;
}
