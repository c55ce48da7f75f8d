import { existsSync, readdirSync } from 'node:fs';

/** Whether this machine may have a GPU. Only Linux tells that without starting a driver. */
export function hasGpuDevice(): boolean {
  return (
    process.platform !== 'linux' ||
    ['/dev/nvidiactl', '/dev/dxg'].some(existsSync) ||
    (existsSync('/dev/dri') && readdirSync('/dev/dri').some((name) => name.startsWith('renderD')))
  );
}
