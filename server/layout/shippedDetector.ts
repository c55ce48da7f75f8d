import { createRequire } from 'node:module';
import { once } from 'es-toolkit';
import { Safetensors } from '../../kernels/safetensors';
import { networkOf, type Network } from './network/network';
import { learnedDetector } from './regions/detect';

export function loadNetwork(path: string): Network {
  const weights = new Safetensors(path);
  try {
    return networkOf(weights);
  } finally {
    weights.close();
  }
}

/** It loads its weights from trained/layout for the first page. */
export const shippedDetector = learnedDetector(
  once(() => loadNetwork(createRequire(__filename).resolve('#layout/model.safetensors'))),
);
