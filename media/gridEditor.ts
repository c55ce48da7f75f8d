// Lets the user change a table's grid on the page. Each change is sent at once, so the Markdown follows and Undo takes one back.
import { clamp } from 'es-toolkit';
import type { TableGrid } from '../server/core/page';
import { bandAt, boxOfRange, editedGrid, overlap, rangeAround } from '../server/api/tableGrid';
import type { Axis, CellRange, GridEdit } from '../server/api/tableGrid';
import type { RegionGeometry } from '../server/api/view';
import { ARROWS, element, followDrag } from './dom';
import { drawGrid, widestGap, type GridLine } from './gridView';
import { correct, post, t } from './host';
import { findRegion } from './model';
import { closeTool, isOpen, openOverlay, type Overlay } from './overlay';

/** Each press of an arrow key moves a line by this share of the page. */
const KEY_STEP = 0.002;

type Position = [row: number, column: number];

const rounded = (share: number): number => Math.round(1e4 * share) / 1e4;

let editor: GridEditor | undefined;

export function openGridEditor(regionId: string, geometry: RegionGeometry): void {
  editor = new GridEditor(regionId, geometry);
}

/** Call this after each update. With `isRefused`, the server has turned a change down. */
export function updateGridEditor(isRefused = false): void {
  editor?.catchUp(isRefused);
}

class GridEditor {
  readonly #overlay: Overlay;
  readonly #words: RegionGeometry['words'];
  readonly #buttons = {
    r: this.#button(t('+ Row'), t('Add a row line (R)'), () => this.#addLine('rows')),
    c: this.#button(t('+ Column'), t('Add a column line (C)'), () => this.#addLine('columns')),
    delete: this.#button(t('− Line'), t('Remove the chosen line (Del)'), () => this.#removeLine()),
    m: this.#button(t('Merge'), t('Merge the cells (M)'), () => this.#change({ merge: this.#selection })),
    s: this.#button(t('Split'), t('Split the merged cell (S)'), () => this.#change({ split: this.#selection })),
    h: this.#button(t('Header'), t('End the header at this row (H)'), () => this.#markHeader()),
  };
  #grid: TableGrid;
  /** As JSON: the grids that were sent and have not come back yet, and the one that came last. */
  #sent: string[] = [];
  #received: string | undefined;
  #isUnsent = false;
  #anchor: Position = [0, 0];
  #cursor: Position = [0, 0];
  #line: GridLine | undefined;

  constructor(regionId: string, { toDisplayed, words, grid }: RegionGeometry) {
    this.#grid = grid!;
    this.#words = words;
    this.#received = JSON.stringify(findRegion(regionId)?.region.grid);
    this.#overlay = openOverlay('grid', {
      regionId,
      toDisplayed,
      hint: t('Drag a line, or choose it with Alt and an arrow. Shift and arrows select cells.'),
      controls: Object.values(this.#buttons),
      press: (event) => this.#press(event),
    });
    const { element: surface } = this.#overlay;
    surface.addEventListener('pointerdown', (event) => this.#begin(event));
    surface.addEventListener('keyup', () => this.#send());
    this.#draw();
  }

  /** Takes on a grid that Undo or Redo has brought. */
  catchUp(isRefused: boolean): void {
    const { regionId } = this.#overlay;
    const region = findRegion(regionId)?.region;
    const stored = JSON.stringify(region?.grid);
    if (!isOpen(this.#overlay) || (stored === this.#received && !isRefused)) return;
    this.#received = stored;
    const own = isRefused ? -1 : this.#sent.indexOf(stored);
    this.#sent = own < 0 ? [] : this.#sent.slice(own + 1);
    if (own >= 0) return;
    if (region?.kind !== 'table') return closeTool();
    if (!region.grid) return post({ type: 'wantTool', tool: 'table', regionId });
    this.#grid = region.grid;
    this.#line = undefined;
    this.#draw();
  }

  get #selection(): CellRange {
    const { rows, columns, spans } = this.#grid;
    const corners = [this.#anchor, this.#cursor].map(([row, column]): CellRange => {
      const position: CellRange = [clamp(row, 0, rows.length - 2), clamp(column, 0, columns.length - 2), 1, 1];
      return spans.find((span) => overlap(span, position)) ?? position;
    });
    return rangeAround(corners);
  }

  #button(label: string, title: string, onclick: () => void): HTMLButtonElement {
    return Object.assign(element('button', 'tool worded', label), { title, ariaLabel: title, onclick });
  }

  #draw(): void {
    const [grid, selection, line] = [this.#grid, this.#selection, this.#line];
    this.#overlay.element.replaceChildren(...drawGrid(grid, selection, line));
    const isSpan = grid.spans.some((span) => span.join() === selection.join());
    this.#buttons.delete.disabled = !line || line.line === 0 || line.line === grid[line.axis].length - 1;
    this.#buttons.m.disabled = isSpan || selection[2] * selection[3] === 1;
    this.#buttons.s.disabled = !grid.spans.some((span) => overlap(span, selection));
  }

  /** Shows a change. It is sent when the drag or the key ends. */
  #shape(edit: GridEdit): void {
    this.#grid = editedGrid(this.#grid, edit);
    this.#isUnsent = true;
    this.#draw();
  }

  #change(edit: GridEdit): void {
    this.#shape(edit);
    this.#send();
  }

  #send(): void {
    if (!this.#isUnsent) return;
    this.#isUnsent = false;
    this.#sent.push(JSON.stringify(this.#grid));
    correct({ action: 'editTable', regionId: this.#overlay.regionId, grid: this.#grid });
  }

  /** The line goes where the selected rows or columns have the most room, over their whole length. */
  #addLine(axis: Axis): void {
    const [row, column, down, across] = this.#selection;
    const { rows, columns } = this.#grid;
    const band: CellRange = axis === 'rows' ? [row, 0, down, columns.length - 1] : [0, column, rows.length - 1, across];
    this.#addLineAt(axis, widestGap(this.#words, boxOfRange(this.#grid, band), axis));
  }

  #addLineAt(axis: Axis, at: number): void {
    this.#line = undefined;
    this.#change({ add: axis, at: rounded(at) });
  }

  #removeLine(): void {
    const { axis, line } = this.#line!;
    this.#line = undefined;
    this.#change({ remove: axis, line });
  }

  /** On the row where the header ends already, it leaves the table without one. */
  #markHeader(): void {
    const [row, , down] = this.#selection;
    this.#change({ headerRows: this.#grid.headerRows === row + down ? 0 : row + down });
  }

  #select(cursor: Position, isExtending: boolean): void {
    this.#cursor = cursor;
    if (!isExtending) this.#anchor = cursor;
    this.#line = undefined;
    this.#draw();
  }

  #begin(down: PointerEvent): void {
    if (down.button !== 0) return;
    // The pressed element is drawn anew, so the browser would leave the focus nowhere.
    down.preventDefault();
    this.#overlay.element.focus({ preventScroll: true });
    const { classList, dataset } = down.target as HTMLElement;
    const axis = dataset.axis as Axis;
    const along = (event: MouseEvent): number => this.#overlay.pointOf(event)[axis === 'rows' ? 1 : 0];
    const positionOf = (event: MouseEvent): Position => {
      const [x, y] = this.#overlay.pointOf(event);
      return [bandAt(this.#grid.rows, y), bandAt(this.#grid.columns, x)];
    };
    if (classList.contains('rail')) return this.#addLineAt(axis, along(down));
    if (classList.contains('cell')) {
      this.#select(positionOf(down), down.shiftKey);
      return followDrag(
        (event) => this.#select(positionOf(event), true),
        () => {},
      );
    }
    if (!classList.contains('line')) return closeTool();
    const line = Number(dataset.line);
    this.#line = { axis, line };
    this.#draw();
    followDrag(
      (event) => this.#shape({ move: axis, line, to: rounded(along(event)) }),
      () => this.#send(),
    );
  }

  #press({ key, altKey, shiftKey }: KeyboardEvent): boolean {
    const arrow = ARROWS[key];
    const name = key === 'Backspace' ? 'delete' : key.toLowerCase();
    const button = Object.entries(this.#buttons).find(([one]) => one === name)?.[1];
    if (arrow) this.#steer(arrow[0], arrow[1], altKey, shiftKey);
    else if (button) button.click();
    else if (key === 'Enter') closeTool();
    else return false;
    this.#overlay.element.querySelector('.chosen')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    return true;
  }

  /** An arrow across the chosen line moves it, and one along it goes back to the cells. */
  #steer(x: number, y: number, choosesLine: boolean, isExtending: boolean): void {
    const axis = x === 0 ? 'rows' : 'columns';
    const [row, column, down, across] = this.#selection;
    if (choosesLine) {
      this.#line = { axis, line: x === 0 ? row + (y > 0 ? down : 0) : column + (x > 0 ? across : 0) };
      return this.#draw();
    }
    if (this.#line?.axis === axis) {
      const { line } = this.#line;
      return this.#shape({ move: axis, line, to: rounded(this.#grid[axis][line] + (x + y) * KEY_STEP) });
    }
    const from: Position = isExtending
      ? this.#cursor
      : [row + (y > 0 ? down - 1 : 0), column + (x > 0 ? across - 1 : 0)];
    const { rows, columns } = this.#grid;
    this.#select([clamp(from[0] + y, 0, rows.length - 2), clamp(from[1] + x, 0, columns.length - 2)], isExtending);
  }
}
