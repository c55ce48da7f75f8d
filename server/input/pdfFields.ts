import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import type { Field } from '../core/drawing';
import { areaOf, transformBox, type Box, type Matrix } from '../core/geometry';
import { annotationsOf } from './pdfAnnotations';

// These flags keep an annotation off the screen: invisible, hidden and no view (PDF specification, 12.5.3).
const HIDING_FLAGS = 0b100011;

/** An annotation, as pdf.js describes it. */
interface Widget {
  id: string;
  rect: Box;
  annotationFlags: number;
  fieldType?: string;
  fieldValue?: string | string[] | null;
  checkBox?: boolean;
  radioButton?: boolean;
  password?: boolean;
  /** A checkbox is on when the field has its `exportValue`, and a radio button when it has its `buttonValue`. */
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  /** The lines of its stored appearance. */
  textContent?: string[];
  actions?: { Format?: unknown } | null;
}

/**
 * Reads the values of a page's form fields, since what is drawn for one may be clipped, spread over boxes, or a mere shape.
 * It also hides the fields in the annotation storage, so that a rendering which uses that storage leaves them out.
 */
export async function takeFields(pdf: PDFDocumentProxy, page: PDFPageProxy, toPixels: Matrix): Promise<Field[]> {
  return ((await annotationsOf(page)) as Widget[]).flatMap((widget) => {
    const content = widget.annotationFlags & HIDING_FLAGS || areaOf(widget.rect) === 0 ? undefined : contentOf(widget);
    if (!content) return [];
    pdf.annotationStorage.setValue(widget.id, { noView: true });
    return { ...content, box: transformBox(toPixels, widget.rect) };
  });
}

/** A push button, a signature and an annotation that is no field have no content. */
function contentOf(widget: Widget): Omit<Field, 'box'> | undefined {
  const { fieldType, fieldValue, options, textContent } = widget;
  if (widget.checkBox || widget.radioButton) {
    const on = widget.checkBox ? (widget.exportValue ?? fieldValue) : widget.buttonValue;
    return { value: Boolean(fieldValue) && fieldValue !== 'Off' && fieldValue === on };
  }
  const values = [fieldValue ?? []].flat();
  if (fieldType === 'Ch') {
    const shown = values.map(
      (value) => options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value,
    );
    return { value: shown.join(', ') };
  }
  if (fieldType !== 'Tx') return undefined;
  if (widget.password) return { value: '' };
  // A script formats dates and sums, and its result is only in the appearance.
  const isAsShown = textContent?.length && (widget.actions?.Format || values.join('') === '');
  return { value: (isAsShown ? textContent : values).join(' ') };
}
