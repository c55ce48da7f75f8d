import type { ToPreview } from '../server/api/protocol';
import { announcer, banner, updateBanner } from './banner';
import { startBoxEditor, toggleDrawing } from './boxEditor';
import { element } from './dom';
import { openGridEditor, updateGridEditor } from './gridEditor';
import { post, saved } from './host';
import { receiveCrop, startLoupe } from './loupe';
import { applyUpdate, findRegion, model } from './model';
import { closeStaleTool } from './overlay';
import { forgetImages, markFinding, pagesPane, showImage, showImageFailure } from './pagesPane';
import { followEditor, goToPage, leadingPane, startPointing, tellInView } from './pointing';
import { startReordering } from './reorder';
import { repairBar, startRepairBar, updateRepairBar } from './repairBar';
import { review, reviewBar, startReview, updateReview } from './review';
import { openSplitter } from './splitter';
import { textPane } from './textPane';
import { applySaved, draw, showPageNumber, showPages, toolbar, updateToolbar } from './toolbar';

const main = element('main', '', pagesPane.element, textPane.element);

function restorePlace(): void {
  leadingPane().scrollTo({ at: saved.place, down: 0 });
  if (leadingPane() === pagesPane) textPane.scrollTo(pagesPane.place);
}

function show(update: Extract<ToPreview, { type: 'view' }>): void {
  const before = model.summary;
  const { summary } = update;
  model.folder = update.folder ?? model.folder;
  const changed = applyUpdate(update);
  const isOtherSource = before?.sourceStamp !== summary.sourceStamp || before?.problem !== summary.problem;
  if (isOtherSource) forgetImages();
  updateBanner(summary);
  for (const pane of [pagesPane, textPane]) {
    pane.setPageCount(summary.pageCount);
    if (isOtherSource || changed.length > 0) pane.refresh(isOtherSource ? undefined : changed);
  }
  if (!before?.pageCount) restorePlace();
  const hasOtherSteps = before?.undo !== summary.undo || before?.canRedo !== summary.canRedo;
  if (changed.length > 0 || hasOtherSteps || isOtherSource) updateToolbar();
  if (changed.length > 0)
    for (const update of [closeStaleTool, updateGridEditor, updateReview, updateRepairBar]) update();
  tellInView();
}

window.addEventListener('message', ({ data: message }: MessageEvent<ToPreview>) => {
  if (message.type === 'view') show(message);
  if (message.type === 'image') showImage(message.page, message.base64Jpeg);
  if (message.type === 'imageFailed') showImageFailure(message.page, message.message);
  if (message.type === 'point') followEditor(message.how, message.regionId);
  if (message.type === 'page') goToPage(message.page);
  if (message.type === 'page' && message.box) markFinding(message.page, message.box);
  if (message.type === 'draw') toggleDrawing(true);
  if (message.type === 'crop') receiveCrop(message.key, message.base64Jpeg);
  if (message.type === 'review') review(message.step, message.isWorstFirst);
  if (message.type === 'refused') for (const update of [updateGridEditor, updateReview]) update(true);
  if (message.type === 'tool' && findRegion(message.regionId)) {
    showPages();
    (message.tool === 'table' ? openGridEditor : openSplitter)(message.regionId, message.geometry);
  }
});

document.body.dataset.vscodeContext = JSON.stringify({ preventDefaultContextMenuItems: true });
document.body.append(toolbar, repairBar, main, reviewBar, banner, announcer);
applySaved();
updateToolbar();
startPointing(showPageNumber);
startRepairBar();
startReordering();
startReview();
startLoupe();
startBoxEditor((isDrawing) => (draw.ariaPressed = String(isDrawing)));

let width = main.clientWidth;
new ResizeObserver(() => {
  applySaved();
  for (const pane of [pagesPane, textPane]) pane.refresh(pane.visible);
  if (main.clientWidth !== width) restorePlace();
  width = main.clientWidth;
}).observe(main);
post({ type: 'ready' });
