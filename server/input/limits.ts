import { Failure } from '../util/failure';

export interface Size {
  width: number;
  height: number;
}

const MAX_PAGES = 10_000;
const MAX_GIBIBYTES = 2;
const MAX_MEGAPIXELS = 250;

function refuseOver(limit: number, amount: number, subject: string, unit: string): void {
  if (!(amount > limit)) return;
  // The amount is rounded up, so that it never reads as the limit itself.
  const [has, most] = [Math.ceil(100 * amount) / 100, limit].map((value) => value.toLocaleString('en'));
  throw new Failure('input', `${subject} has ${has} ${unit}, and the limit is ${most}`);
}

export function limitPages(count: number, subject = 'the file'): void {
  refuseOver(MAX_PAGES, count, subject, 'pages');
}

export function limitBytes(count: number, subject = 'the file'): void {
  refuseOver(MAX_GIBIBYTES, count / 2 ** 30, subject, 'GiB');
}

export function limitPixels({ width, height }: Size, subject = 'the image'): void {
  refuseOver(MAX_MEGAPIXELS, (width * height) / 1e6, subject, 'megapixels');
}
