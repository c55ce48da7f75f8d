// pdf.js's text API gives neither a glyph's place nor whether it can be seen. Its drawing operators give both.
import type { OPS, PDFPageProxy } from 'pdfjs-dist';
import type { PDFOperatorList } from 'pdfjs-dist/types/src/display/api';
import { glyphBox, type Drawing, type Glyph } from '../core/drawing';
import {
  areaOf,
  grow,
  heightOf,
  holdsCentreOf,
  IDENTITY,
  intersection,
  multiply,
  transformBox,
  widthOf,
} from '../core/geometry';
import type { Box, Matrix } from '../core/geometry';
import { greyOf } from '../image/raster';
import { isSharedPicture, RGBA_KIND, type DrawnPath, type PdfFont } from './pdfjsInternals';
import { outlineReader } from './pdfOutlines';
import { isRectangle, subpathBoxes } from './pdfPaths';
import { moveLine, NO_TEXT, placeGlyphs, type Shown, type TextState } from './pdfText';

type Operator = keyof typeof OPS;
type Handlers = Partial<Record<Operator, (...args: never[]) => unknown>>;

interface State extends TextState {
  toPixels: Matrix;
  clip: Box;
  /** False once the clip is a shape that its box only bounds. */
  clipIsBox: boolean;
  grey?: number;
  alpha: number;
  /** Whether what is below may show through. */
  blends: boolean;
  inGroup: boolean;
  textMode: number;
  lineWidth: number;
}

const UNIT_SQUARE: Box = [0, 0, 1, 1];
const [STROKED, OUTLINED, UNPAINTED, MODE_MASK] = [1, 2, 3, 3];
// Each costs a walk over the glyphs so far, and a map has a million fills.
const MAX_COVERS = 2000;
// In font sizes: the end of a glyph's advance that a clip may take without cutting its ink.
const SIDE_BEARING = 0.1;
// A stroke's length, in thicknesses.
const MIN_STROKE_SHAPE = 2;
// Paths that are taken apart for their strokes. A page with more is a map or a plan.
const MAX_PATHS = 20_000;
// Type is a speck that no reader is meant to see if it is no larger than both of these: points, and a share of the page's side.
const SPECK = { points: 1.01, share: 1 / 700 };

/** `page` has been rendered from `operators`, into `whole`, which `toPixels` leads to. */
export function readDrawing(
  page: PDFPageProxy,
  operators: PDFOperatorList,
  codes: typeof OPS,
  { toPixels, whole }: { toPixels: Matrix; whole: Box },
): Omit<Drawing, 'links' | 'fields'> {
  const start = { toPixels, clip: whole, clipIsBox: true, grey: 0, alpha: 1, blends: false, inGroup: false };
  const fresh = (): State => ({ ...NO_TEXT, ...start, textMode: 0, lineWidth: 1 });
  const glyphs: Glyph[] = [];
  const pictures: Box[] = [];
  const strokes: Box[] = [];
  const stack: State[] = [];
  const outlineOf = outlineReader(page, codes);
  let state = fresh();
  let clipsNext = false;
  let [covers, paths, leastSize] = [0, 0, Infinity];
  const pixelsPerPoint = scaleOf(toPixels) / page.userUnit;
  const speck = Math.min(SPECK.points * pixelsPerPoint, SPECK.share * Math.sqrt(areaOf(whole)));

  const save = (): number => stack.push({ ...state });
  const restore = (): State => (state = stack.pop() ?? state);
  const transform = (matrix?: Matrix): Matrix => (state.toPixels = multiply(state.toPixels, matrix ?? IDENTITY));
  const visible = (box: Box): Box => intersection(state.clip, transformBox(state.toPixels, box));
  const setFont = (name: string, fontSize: number): void => {
    Object.assign(state, {
      fontSize,
      font: page.commonObjs.has(name) ? (page.commonObjs.get(name) as PdfFont) : undefined,
    });
  };
  const cover = (box: Box, isOpaque: () => boolean): void => {
    const isUpright = state.toPixels[0] * state.toPixels[1] === 0;
    if (state.alpha < 1 || state.blends || state.inGroup || !state.clipIsBox || !isUpright) return;
    if (Math.min(widthOf(box), heightOf(box)) < leastSize / 3 || covers++ > MAX_COVERS) return;
    const under = glyphs.filter(
      (glyph) => !glyph.hidden && holdsCentreOf(growAcross(box, glyph, -glyph.size / 4), glyphBox(glyph)),
    );
    if (under.length > 0 && isOpaque()) for (const glyph of under) glyph.hidden = glyph.covered = true;
  };
  const addStroke = (box: Box): void => {
    const own = intersection(state.clip, box);
    const [thickness, length] = [widthOf(own), heightOf(own)].sort((a, b) => a - b);
    if (thickness >= 0 && length > MIN_STROKE_SHAPE * thickness) strokes.push(own);
  };
  const paintPicture = (id?: unknown): void => {
    const box = visible(UNIT_SQUARE);
    if (areaOf(box) > 0) pictures.push(box);
    // TeX's drivers for PostScript draw rules as pictures.
    addStroke(box);
    if (typeof id !== 'string') return;
    const store = isSharedPicture(id) ? page.commonObjs : page.objs;
    const kind = store.has(id) ? (store.get(id) as { kind?: number } | null)?.kind : undefined;
    cover(box, () => kind !== undefined && kind !== RGBA_KIND);
  };

  const handlers: Handlers = {
    save,
    restore,
    transform: (...matrix: [number, number, number, number, number, number]) => transform(matrix),
    paintFormXObjectBegin(matrix?: Matrix, bounds?: Box) {
      save();
      transform(matrix);
      if (bounds) state.clip = visible(bounds);
    },
    paintFormXObjectEnd: restore,
    beginGroup() {
      save();
      state.inGroup ||= state.alpha < 1 || state.blends;
    },
    endGroup: restore,
    beginAnnotation(_id: string, _place: Box, outer: Matrix, inner: Matrix) {
      state = fresh();
      transform(multiply(outer, inner));
    },
    clip: () => (clipsNext = true),
    eoClip: () => (clipsNext = true),
    constructPath(paint: number, [path]: [DrawnPath], bounds?: Box) {
      const isBox = (): boolean => isRectangle(path);
      const fills = [codes.fill, codes.eoFill, codes.fillStroke, codes.eoFillStroke].includes(paint);
      if (bounds && fills && state.grey !== undefined) cover(visible(bounds), isBox);
      if (bounds && paint !== codes.endPath && paths++ < MAX_PATHS) {
        const pen = [codes.fill, codes.eoFill].includes(paint) ? 0 : state.lineWidth;
        for (const box of subpathBoxes(path, pen)) addStroke(transformBox(state.toPixels, box));
      }
      if (bounds && clipsNext) Object.assign(state, { clip: visible(bounds), clipIsBox: state.clipIsBox && isBox() });
      clipsNext = false;
    },
    setFillRGBColor(colour: string) {
      const [red, green, blue] = Buffer.from(colour.slice(1), 'hex');
      state.grey = greyOf(red, green, blue);
    },
    setLineWidth: (width: number) => (state.lineWidth = width),
    setFillColorN: () => (state.grey = undefined),
    setFillTransparent: () => (state.grey = undefined),
    setGState(entries: [string, unknown][]) {
      for (const [key, value] of entries) {
        if (key === 'ca') state.alpha = value as number;
        if (key === 'LW') state.lineWidth = value as number;
        if (key === 'Font') setFont(...(value as [string, number]));
        if ((key === 'BM' && value !== 'source-over') || (key === 'SMask' && value)) state.blends = true;
      }
    },
    paintImageXObject: paintPicture,
    paintInlineImageXObject: paintPicture,
    paintImageMaskXObject: paintPicture,
    paintSolidColorImageMask: () => addStroke(visible(UNIT_SQUARE)),
    beginText: () => (state.matrix = state.lineMatrix = IDENTITY),
    setTextMatrix: (matrix: Matrix) => (state.matrix = state.lineMatrix = matrix),
    setFont,
    setCharSpacing: (value: number) => (state.characterSpacing = value),
    setWordSpacing: (value: number) => (state.wordSpacing = value),
    setHScale: (percent: number) => (state.stretch = percent / 100),
    setLeading: (value: number) => (state.leading = value),
    setTextRise: (value: number) => (state.rise = value),
    setTextRenderingMode: (mode: number) => (state.textMode = mode & MODE_MASK),
    moveText: (x: number, y: number) => moveLine(state, x, y),
    setLeadingMoveText(x: number, y: number) {
      state.leading = -y;
      moveLine(state, x, y);
    },
    nextLine: () => moveLine(state, 0, -state.leading),
    showText(shown: Shown[]) {
      const { textMode, alpha } = state;
      const isPlain = textMode === 0 && alpha === 1 && !state.blends && !state.inGroup && !state.font?.isType3Font;
      const hidden = textMode === UNPAINTED || (alpha === 0 && textMode !== STROKED);
      const paint = { grey: isPlain ? state.grey : undefined, hidden, madeBold: textMode === OUTLINED };
      for (const glyph of placeGlyphs(state, shown, state.toPixels, paint, outlineOf)) {
        glyph.hidden ||= glyph.size <= speck || isClipped(glyph, state.clip);
        if (!glyph.hidden && endsOutside(glyph, state.clip)) glyph.cutOff = true;
        if (!glyph.hidden) leastSize = Math.min(leastSize, glyph.size);
        glyphs.push(glyph);
      }
    },
  };

  const byCode = new Map(Object.entries(handlers).map(([name, handler]) => [codes[name as Operator], handler]));
  operators.fnArray.forEach((code, index) => byCode.get(code)?.(...((operators.argsArray[index] ?? []) as never[])));
  return { glyphs, pictures, strokes };
}

const scaleOf = ([a, b, c, d]: Matrix): number => Math.sqrt(Math.abs(a * d - b * c));

/** Moves out the two sides of `box` that run along the glyph's baseline. */
function growAcross(box: Box, { angle }: Glyph, reach: number): Box {
  return grow(box, reach * Math.abs(Math.sin(angle)), reach * Math.abs(Math.cos(angle)));
}

function endsOutside({ x, y, angle, advance, size }: Glyph, clip: Box): boolean {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const reach = advance - SIDE_BEARING * size;
  return Math.abs(cos) > Math.abs(sin)
    ? x + reach * cos < clip[0] || x + reach * cos > clip[2]
    : y + reach * sin < clip[1] || y + reach * sin > clip[3];
}

/** A glyph's height is a guess, so a clip may cut into that. Its advance is exact, and half of it must show. */
function isClipped(glyph: Glyph, clip: Box): boolean {
  return !holdsCentreOf(growAcross(clip, glyph, glyph.size / 4), glyphBox(glyph));
}
