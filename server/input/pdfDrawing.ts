// Reads a page's glyphs, pictures and strokes from its drawing operators.
// pdf.js's text API would give neither a glyph's position nor whether it can be seen.
import type { OPS, PDFPageProxy } from 'pdfjs-dist';
import type { PDFOperatorList } from 'pdfjs-dist/types/src/display/api';
import { boxOfGlyphs, glyphBox, mayTouch, type Drawing, type Glyph } from '../core/drawing';
import {
  areaOf,
  grow,
  holdsCentreOf,
  intersection,
  shareInside,
  transformBox,
  union,
  type Box,
} from '../core/geometry';
import { IDENTITY, longerSide, multiply, shorterSide, type Matrix } from '../core/geometry';
import { greyOf, WHITE } from '../image/raster';
import { initialState, isAxisAligned, isOpaque, TEXT_MODE, TEXT_MODE_MASK } from './pdfGraphicsState';
import type { GraphicsState, RenderTarget } from './pdfGraphicsState';
import { isSharedPicture, RGBA_KIND, type PathSteps, type PdfFont, type PdfGroup } from './pdfjsInternals';
import { outlineReader, type OutlineOf } from './pdfOutlines';
import { isRectangle, stepBoxes, strokeBoxes } from './pdfPaths';
import { moveLine, placeGlyphs, type Shown } from './pdfText';
import { PaintLog } from './pdfUnpainted';

type Operator = keyof typeof OPS;
type Handlers = Partial<Record<Operator, (...args: never[]) => unknown>>;

const UNIT_SQUARE: Box = [0, 0, 1, 1];
// Each test of whether a shape covers text walks over the glyphs so far, and a map has a million fills.
const MAX_COVER_TESTS = 2000;
// A shape can't cover text if its shorter side is under this share of the smallest type size.
const MIN_COVER_SIZE = 1 / 3;
// A glyph's height is a guess, so its top and bottom are uncertain by this many font sizes.
const HEIGHT_TOLERANCE = 1 / 4;
// A clip may take this much of the end of a glyph's advance, in font sizes, without cutting its ink.
const SIDE_BEARING = 0.1;
// A stroke is more than this many times as long as it is thick.
const MIN_STROKE_ASPECT = 2;
// Only this many paths are searched for strokes. A page with more is a map or a plan.
const MAX_PATHS = 20_000;
// The share of a text that must lie in the clip, for the operators to prove that it shows.
const MIN_UNCLIPPED = 0.9;
// No reader is meant to see type that is no larger than both of these: a size in points, and a share of the page's side.
const MAX_UNREADABLE = { points: 1.01, share: 1 / 700 };

/** `page` must have loaded all that `operators` depend on, and not been cleaned up since. */
export function readDrawing(
  page: PDFPageProxy,
  { fnArray, argsArray }: PDFOperatorList,
  codes: typeof OPS,
  target: RenderTarget,
): { drawn: Omit<Drawing, 'links' | 'fields'>; log: PaintLog } {
  const interpreter = new Interpreter(page, codes, target);
  const { handlers, glyphs, pictures, strokes, log } = interpreter;
  const byCode = new Map(Object.entries(handlers).map(([name, handler]) => [codes[name as Operator], handler]));
  fnArray.forEach((code, index) => {
    interpreter.operator = index;
    byCode.get(code)?.(...((argsArray[index] ?? []) as never[]));
  });
  return { drawn: { glyphs, pictures, strokes }, log };
}

class Interpreter {
  readonly glyphs: Glyph[] = [];
  readonly pictures: Box[] = [];
  readonly strokes: Box[] = [];
  readonly log: PaintLog;
  /** The index of the operator that is being read. */
  operator = 0;
  /** For each open stretch of marked content, whether it is optional. */
  readonly #marked: boolean[] = [];
  readonly #stack: GraphicsState[] = [];
  readonly #outlineOf: OutlineOf;
  /** Type of this size or less, in pixels, is hidden. */
  readonly #unreadableSize: number;
  #state: GraphicsState;
  #clipsNextPath = false;
  #coverTests = 0;
  #paths = 0;
  #smallestType = Infinity;

  constructor(
    private readonly page: PDFPageProxy,
    private readonly codes: typeof OPS,
    private readonly target: RenderTarget,
  ) {
    const [a, b, c, d] = target.toPixels;
    const pixelsPerPoint = Math.sqrt(Math.abs(a * d - b * c)) / page.userUnit;
    const side = Math.sqrt(areaOf(target.bounds));
    this.#unreadableSize = Math.min(MAX_UNREADABLE.points * pixelsPerPoint, MAX_UNREADABLE.share * side);
    this.#outlineOf = outlineReader(page, codes);
    this.#state = initialState(target);
    this.log = new PaintLog(target.bounds);
  }

  readonly handlers: Handlers = {
    save: () => this.#save(),
    restore: () => this.#restore(),
    transform: (...matrix: [number, number, number, number, number, number]) => this.#transform(matrix),
    paintFormXObjectBegin: (matrix?: Matrix, bounds?: Box) => {
      this.#save();
      this.#transform(matrix ?? IDENTITY);
      if (bounds) this.#clipTo(bounds, true);
    },
    paintFormXObjectEnd: () => this.#restore(),
    beginGroup: ({ matrix, bbox, smask }: PdfGroup) => {
      this.#save();
      this.#state.inTransparentGroup = !isOpaque(this.#state);
      this.#state.isConditional ||= Boolean(smask);
      if (bbox) this.#clipTo(transformBox(matrix ?? IDENTITY, bbox), isAxisAligned(matrix ?? IDENTITY));
    },
    endGroup: () => this.#restore(),
    beginAnnotation: (_id: string, _rect: Box, outer: Matrix, inner: Matrix) => {
      this.#state = { ...initialState(this.target), isConditional: true };
      this.#transform(multiply(outer, inner));
    },
    beginMarkedContent: () => this.#marked.push(false),
    beginMarkedContentProps: (tag: string) => this.#marked.push(tag === 'OC'),
    endMarkedContent: () => this.#marked.pop(),
    setGState: (entries: [string, unknown][]) => entries.forEach(([key, value]) => this.#setParameter(key, value)),
    setLineWidth: (width: number) => (this.#state.lineWidth = width),
    setFillRGBColor: (colour: string) => {
      const rgb = parseInt(colour.slice(1), 16);
      this.#state.grey = greyOf(rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff);
    },
    setFillColorN: () => (this.#state.grey = undefined),
    setFillTransparent: () => (this.#state.grey = undefined),

    clip: () => (this.#clipsNextPath = true),
    eoClip: () => (this.#clipsNextPath = true),
    constructPath: (paint: number, [path]: [PathSteps], bounds?: Box) => {
      if (bounds) this.#paintPath(paint, path, bounds);
      else this.#state.isConditional ||= this.#clipsNextPath;
      this.#clipsNextPath = false;
    },
    paintImageXObject: (id: unknown) => this.#paintPicture(id),
    paintInlineImageXObject: () => this.#paintPicture(),
    paintImageMaskXObject: () => this.#paintPicture(),
    paintSolidColorImageMask: () => this.#addStroke(this.#logShape(this.#visiblePart(UNIT_SQUARE))),
    // These may paint anywhere in the clip.
    shadingFill: () => this.#logShape(this.#state.clip),
    paintImageXObjectRepeat: () => this.#logShape(this.#state.clip),
    paintInlineImageXObjectGroup: () => this.#logShape(this.#state.clip),
    paintImageMaskXObjectRepeat: () => this.#logShape(this.#state.clip),
    paintImageMaskXObjectGroup: () => this.#logShape(this.#state.clip),

    beginText: () => (this.#state.matrix = this.#state.lineMatrix = IDENTITY),
    setTextMatrix: (matrix: Matrix) => (this.#state.matrix = this.#state.lineMatrix = matrix),
    setFont: (name: string, size: number) => this.#setFont(name, size),
    setCharSpacing: (value: number) => (this.#state.characterSpacing = value),
    setWordSpacing: (value: number) => (this.#state.wordSpacing = value),
    setHScale: (percent: number) => (this.#state.horizontalScale = percent / 100),
    setLeading: (value: number) => (this.#state.leading = value),
    setTextRise: (value: number) => (this.#state.rise = value),
    setTextRenderingMode: (mode: number) => {
      this.#state.textMode = mode & TEXT_MODE_MASK;
      this.#state.textClips = mode > TEXT_MODE_MASK;
    },
    moveText: (x: number, y: number) => moveLine(this.#state, x, y),
    setLeadingMoveText: (x: number, y: number) => {
      this.#state.leading = -y;
      moveLine(this.#state, x, y);
    },
    nextLine: () => moveLine(this.#state, 0, -this.#state.leading),
    showText: (shown: Shown[]) => this.#showText(shown),
  };

  #save(): void {
    this.#stack.push({ ...this.#state });
  }

  #restore(): void {
    this.#state = this.#stack.pop() ?? this.#state;
  }

  #transform(matrix: Matrix): void {
    this.#state.toPixels = multiply(this.#state.toPixels, matrix);
  }

  /** Takes a box of the current user space, and gives the pixels of it that lie in the clip. */
  #visiblePart(box: Box): Box {
    return intersection(this.#state.clip, transformBox(this.#state.toPixels, box));
  }

  #setParameter(key: string, value: unknown): void {
    if (key === 'ca') this.#state.alpha = value as number;
    if (key === 'LW') this.#state.lineWidth = value as number;
    if (key === 'Font') this.#setFont(...(value as [string, number]));
    if ((key === 'BM' && value !== 'source-over') || (key === 'SMask' && value)) this.#state.blends = true;
  }

  #setFont(name: string, size: number): void {
    const { commonObjs } = this.page;
    this.#state.font = commonObjs.has(name) ? (commonObjs.get(name) as PdfFont) : undefined;
    this.#state.fontSize = size;
  }

  #clipTo(bounds: Box, isBox: boolean): void {
    this.#state.clip = this.#visiblePart(bounds);
    this.#state.clipIsBox &&= isBox && isAxisAligned(this.#state.toPixels);
  }

  #logShape(box: Box, isWhite = false): Box {
    if (shorterSide(box) >= 0) this.log.addShape(box, this.operator, isWhite);
    return box;
  }

  #paintPath(paint: number, path: PathSteps, bounds: Box): void {
    const { fill, eoFill, fillStroke, eoFillStroke, closeFillStroke, closeEOFillStroke, endPath } = this.codes;
    const state = this.#state;
    const isFilled = [fill, eoFill, fillStroke, eoFillStroke, closeFillStroke, closeEOFillStroke].includes(paint);
    if (isFilled && state.grey !== undefined)
      this.#cover(this.#visiblePart(bounds), () => isRectangle(stepBoxes(path)));
    if (paint !== endPath && this.#paths++ < MAX_PATHS) {
      const isStroked = paint !== fill && paint !== eoFill;
      const subpaths = stepBoxes(path);
      for (const box of strokeBoxes(subpaths, isStroked ? state.lineWidth : 0)) this.#addStroke(this.#visiblePart(box));
      const isWhite = state.grey === WHITE && isOpaque(state);
      for (const steps of this.log.isFull ? [] : subpaths) {
        if (isFilled) this.#logShape(this.#visiblePart(union(steps)), isWhite);
        if (isStroked) for (const step of steps) this.#logShape(this.#visiblePart(grow(step, state.lineWidth / 2)));
      }
    } else if (paint !== endPath) {
      this.#logShape(state.clip);
    }
    if (this.#clipsNextPath) this.#clipTo(bounds, isRectangle(stepBoxes(path)));
  }

  #paintPicture(id?: unknown): void {
    const box = this.#logShape(this.#visiblePart(UNIT_SQUARE));
    if (areaOf(box) > 0) this.pictures.push(box);
    // TeX's drivers for PostScript draw rules as pictures.
    this.#addStroke(box);
    if (typeof id !== 'string') return;
    const store = isSharedPicture(id) ? this.page.commonObjs : this.page.objs;
    const kind = store.has(id) ? (store.get(id) as { kind?: number } | null)?.kind : undefined;
    this.#cover(box, () => kind !== undefined && kind !== RGBA_KIND);
  }

  #addStroke(box: Box): void {
    const thickness = shorterSide(box);
    if (thickness >= 0 && longerSide(box) > MIN_STROKE_ASPECT * thickness) this.strokes.push(box);
  }

  /** Hides the glyphs under a shape. `fillsBox` is slow, so it is only asked where there are any. */
  #cover(box: Box, fillsBox: () => boolean): void {
    const { toPixels, clipIsBox } = this.#state;
    if (!isOpaque(this.#state) || !clipIsBox || !isAxisAligned(toPixels)) return;
    if (shorterSide(box) < MIN_COVER_SIZE * this.#smallestType) return;
    if (this.#coverTests++ > MAX_COVER_TESTS) return;
    const under = this.glyphs.filter(
      (glyph) => !glyph.hidden && mayTouch(box, glyph) && holdsGlyph(box, glyph, -HEIGHT_TOLERANCE),
    );
    if (under.length > 0 && fillsBox()) for (const glyph of under) glyph.hidden = glyph.covered = true;
  }

  #showText(shown: Shown[]): void {
    const state = this.#state;
    const { textMode, alpha, clip } = state;
    const hasPlainColour = textMode === TEXT_MODE.fill && isOpaque(state) && !state.font?.isType3Font;
    const paint = {
      grey: hasPlainColour ? state.grey : undefined,
      hidden: textMode === TEXT_MODE.invisible || (alpha === 0 && textMode !== TEXT_MODE.stroke),
      madeBold: textMode === TEXT_MODE.fillAndStroke,
    };
    const follows = state.matrix === state.lineMatrix ? undefined : state.lastRun;
    state.lastRun = this.operator;
    const glyphs = placeGlyphs(state, shown, state.toPixels, paint, this.#outlineOf);
    state.isConditional ||= state.textClips;
    const isUnconditional =
      state.clipIsBox &&
      !state.isConditional &&
      !this.#marked.includes(true) &&
      shareInside(clip, boxOfGlyphs(glyphs)) >= MIN_UNCLIPPED;
    this.log.addRun({ operator: this.operator, glyphs, follows, isUnconditional });
    for (const glyph of glyphs) {
      const isNearEdge = !liesWellInside(clip, glyph);
      glyph.hidden ||= glyph.size <= this.#unreadableSize || (isNearEdge && !holdsGlyph(clip, glyph, HEIGHT_TOLERANCE));
      this.glyphs.push(glyph);
      if (glyph.hidden) continue;
      if (isNearEdge && endsOutside(glyph, clip)) glyph.cutOff = true;
      this.#smallestType = Math.min(this.#smallestType, glyph.size);
    }
  }
}

/** Spares most glyphs the exact tests, whatever their angle. */
function liesWellInside(box: Box, { x, y, advance, size }: Glyph): boolean {
  const reach = advance + size;
  return x - reach > box[0] && x + reach < box[2] && y - reach > box[1] && y + reach < box[3];
}

/** Says whether the glyph's centre is in `box`, once the two sides along its baseline have moved out by `margin` font sizes. */
function holdsGlyph(box: Box, glyph: Glyph, margin: number): boolean {
  const reach = margin * glyph.size;
  const grown = grow(box, reach * Math.abs(Math.sin(glyph.angle)), reach * Math.abs(Math.cos(glyph.angle)));
  return holdsCentreOf(grown, glyphBox(glyph));
}

function endsOutside({ x, y, angle, advance, size }: Glyph, [left, top, right, bottom]: Box): boolean {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const reach = advance - SIDE_BEARING * size;
  const [endX, endY] = [x + reach * cos, y + reach * sin];
  return Math.abs(cos) > Math.abs(sin) ? endX < left || endX > right : endY < top || endY > bottom;
}
