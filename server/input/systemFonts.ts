// The canvas library reads every font of the system as it loads, which takes longer than a page does. Few PDFs need one.
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { once } from 'es-toolkit';

type CanvasLibrary = typeof import('@napi-rs/canvas');

/** Beside the system's own folder, the library would look in this one under the user's home. */
const USER_FONTS: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'AppData/Local/Microsoft/Windows/Fonts',
  darwin: 'Library/Fonts',
  linux: '.fonts',
};

/** Loads the canvas library without the system's fonts, and gives the function that adds them. */
export function deferSystemFonts(): () => void {
  const { env } = process;
  const isTurnedOff = Boolean(env.DISABLE_SYSTEM_FONTS_LOAD);
  env.DISABLE_SYSTEM_FONTS_LOAD = '1';
  const { GlobalFonts } = createRequire(__filename)('@napi-rs/canvas') as CanvasLibrary;
  if (isTurnedOff) return () => {};
  delete env.DISABLE_SYSTEM_FONTS_LOAD;
  return once(() => {
    (GlobalFonts as typeof GlobalFonts & { loadSystemFonts(): number }).loadSystemFonts();
    const own = USER_FONTS[process.platform];
    if (own) GlobalFonts.loadFontsFromDir(join(homedir(), own));
  });
}
