export { bitmapUrl } from './drawing';
export { CHARTS, htmlFigure, PHOTOGRAPHS } from './figure';
export { htmlTable, tableLook, typedLook, type Ruling, type TableLook } from './table';
