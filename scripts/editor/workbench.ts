import type { FrameLocator, Locator, Page } from 'playwright-core';

const MENU_TRIES = 12;
/** Each try waits this many milliseconds longer than the last, so that a slow machine gets its time too. */
const MENU_WAIT_STEP = 2000;

type Finder = (name: string) => Locator;

export interface Workbench extends Record<'file' | 'tab' | 'notification' | 'line' | 'box' | 'block', Finder> {
  page: Page;
  preview: FrameLocator;
  palette: Locator;
  /** The lines on screen, with single spaces. */
  source: () => Promise<string>;
  hasPixels: (page?: number) => Promise<boolean>;
  clipboard: () => Promise<string>;
  screenshot: (name: string) => Promise<unknown>;
  /** Chooses an item from the target's context menu. */
  choose: (target: Locator, name: string) => Promise<void>;
  command: (name: string) => Promise<void>;
  /** Gives a folder with no folder in it to the open dialog, and presses its button. */
  pickFolder: (path: string, button?: string) => Promise<void>;
  quickFix: (title: string) => Promise<void>;
  /** Holds the pointer over the first flagged text of the Markdown. */
  pointAtFlag: () => Promise<void>;
  /** Puts a PNG on the clipboard, as a screenshot tool does. */
  copyImage: (png: Buffer) => Promise<void>;
}

/** The parts of a VS Code window, and the things that a user does with them. */
export function workbench(page: Page): Workbench {
  const preview = page.frameLocator('iframe.webview.ready[src*="pagefork"]:visible').frameLocator('#active-frame');
  const palette = page.locator('.quick-input-widget');

  /** Menus show before an extension's items do, so one is opened until it has the item. */
  async function retrying(open: () => Promise<void>, item: Locator): Promise<void> {
    for (let tries = 1; ; tries++) {
      await open();
      try {
        await item.waitFor({ timeout: tries * MENU_WAIT_STEP });
        // On a busy machine a click may take effect and still time out, and the next try would then be blocked by its dialog.
        return await item.click({ delay: 150, timeout: 60_000 });
      } catch (error) {
        if (tries === MENU_TRIES) throw error;
        await page.keyboard.press('Escape');
      }
    }
  }

  return {
    page,
    preview,
    palette,
    file: (name) => page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true }),
    tab: (name) => page.locator(`.tab[data-resource-name="${name}"]`),
    notification: (hasText) => page.locator('.notification-list-item', { hasText }),
    line: (hasText) => page.locator('.editor-instance .view-line', { hasText }),
    box: (id) => preview.locator(`.region[data-id="${id}"]`),
    block: (id) => preview.locator(`.block[data-id="${id}"]`),
    source: async () =>
      (await page.locator('.editor-instance .view-line').allInnerTexts()).join(' ').replace(/\s+/g, ' '),
    hasPixels: (number = 1) =>
      preview
        .locator(`.pages [data-page="${number}"] img`)
        .evaluate((image: { naturalWidth: number }) => image.naturalWidth > 0),
    clipboard: () => page.evaluate('navigator.clipboard.readText()'),
    screenshot: (name) => page.screenshot({ path: `screenshots/${name}.png` }),
    choose: (target, name) => retrying(() => target.click({ button: 'right' }), page.getByRole('menuitem', { name })),
    command: (name) =>
      retrying(
        async () => {
          await page.keyboard.press('F1');
          await palette
            .locator('input')
            .fill(`>${name}`, { timeout: 3000 })
            .catch(() => {});
        },
        palette.locator('.monaco-list-row', { hasText: name }).first(),
      ),
    async pickFolder(path, button = 'OK') {
      // The dialog fills in its own path once it has listed that folder.
      const idle = palette.locator('.quick-input-progress:not(.active)');
      await palette.locator('.monaco-list-row', { hasText: '..' }).waitFor();
      await idle.waitFor({ state: 'attached' });
      await palette.locator('input[type=text]').fill(`${path}/`);
      await page.waitForFunction("document.querySelector('.quick-input-list').innerText.trim() === '..'");
      await idle.waitFor({ state: 'attached' });
      await palette.getByRole('button', { name: button }).click();
    },
    async quickFix(title) {
      await page.keyboard.press('Control+.');
      // The list ignores a click that no movement came before.
      const row = page.locator('.action-widget .monaco-list-row', { hasText: title });
      const { x, y } = (await row.boundingBox())!;
      await page.mouse.move(x + 40, y + 8, { steps: 4 });
      await row.click();
    },
    async pointAtFlag() {
      const { x, y, width, height } = (await page.locator('.squiggly-warning').first().boundingBox())!;
      await page.mouse.move(x + width / 2, y + height / 2, { steps: 3 });
    },
    copyImage: (png) =>
      page.evaluate(`navigator.clipboard.write([new ClipboardItem({
        'image/png': new Blob([Uint8Array.from(atob('${png.toString('base64')}'), (byte) => byte.charCodeAt(0))], { type: 'image/png' }) })])`),
  };
}
