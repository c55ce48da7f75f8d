// A Vulkan driver that runs on the CPU, so that the GPU path is tested where there is no GPU.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { installFromConda, installFromDebian } from './packages';

const FOLDER = resolve('.tools/lavapipe');
const DRIVER = join(FOLDER, 'share/vulkan/icd.d/lvp_icd.x86_64.json');
// Debian 12's own is refused as too old.
const PACKAGE = 'mesa-lavapipe=26.2';

/** Gives the environment with which a process finds the driver, or nothing except on Linux x64. */
export function ensureSoftwareGpu(): Record<string, string> | undefined {
  if (process.platform !== 'linux' || process.arch !== 'x64') return undefined;
  installFromDebian('libvulkan1');
  if (!existsSync(DRIVER)) installFromConda(PACKAGE, FOLDER);
  return { VK_ICD_FILENAMES: DRIVER, XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR ?? FOLDER };
}
