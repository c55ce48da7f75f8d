/** The bounds of a measure, in the unit that its constant's comment gives. */
export interface Limits {
  least: number;
  most: number;
}

/** Whether `value` lies strictly between the limits, when those are counted in `unit`. */
export function isWithin(value: number, { least, most }: Limits, unit = 1): boolean {
  return value > least * unit && value < most * unit;
}
