import { readFile } from 'node:fs/promises';
import type { Metadata, Sharp, SharpOptions } from 'sharp';
import { causeOf, Failure } from '../util/failure';
import { FULL_SIDE } from '../core/modelProfile';
import { WHITE, type Raster } from '../image/raster';
import { bmpSize, decodeBmp } from './bmp';
import type { ImageType } from './fileType';
import { decodeHeic } from './heic';
import { limitPages, limitPixels, type Size } from './limits';
import { imageScale } from './scale';
import { loadImage } from './sharp';
import { MAX_WHOLE_BYTES, type RenderedPage, type RenderRequest, type Source, type SourceContent } from './source';
import { tiffPages, type TiffFrame } from './tiffPages';

const MID_GREY = 128;
const WHITE_OF_16_BITS = 65_535;
const JPEG_END = Buffer.from([0xff, 0xd9]);

type ImageInfo = Size & Partial<Pick<Metadata, 'hasAlpha' | 'pages' | 'depth'>>;

export async function openImage(file: SourceContent, type: ImageType): Promise<Source> {
  const { content } = file;
  // libvips takes brackets at the end of a name for options.
  const isLarge = file.bytes > MAX_WHOLE_BYTES && typeof content === 'string' && !content.endsWith(']');
  if (type === 'BMP' || (isLarge && type !== 'HEIC')) return new ImageFile(file, type, content).open();
  const bytes = typeof content === 'string' ? await readFile(content) : content;
  if (type === 'HEIC') {
    const { pixels, ...size } = await decodeHeic(bytes);
    return new ImageFile(file, type, pixels, { raw: { ...size, channels: 4 } });
  }
  return new ImageFile(file, type, bytes).open().catch((error: unknown) => {
    if (type !== 'JPEG') throw error;
    // Some cameras leave out the end marker. With it, the decoder still warns if any pixels are missing.
    return new ImageFile(file, type, Buffer.concat([bytes, JPEG_END]), { failOn: 'warning' })
      .open()
      .catch(() => Promise.reject(error as Error));
  });
}

class ImageFile implements Source {
  readonly isEncrypted = false;
  /** Only a TIFF has several. The frames of an animation are not pages. */
  #frames: TiffFrame[] = [{ index: 0, pixelAspect: 1 }];
  /** The pixels that were decoded to test the file, until it is first drawn. */
  #decoded?: { scale: number; raster: Raster };

  constructor(
    private readonly file: SourceContent,
    private readonly type: ImageType,
    private readonly input: string | Buffer,
    private readonly options: Pick<SharpOptions, 'failOn' | 'raw'> = {},
  ) {}

  get pageCount(): number {
    return this.#frames.length;
  }

  async open(): Promise<Source> {
    if (this.type === 'TIFF') {
      const { pages = 1 } = await this.#describe(1);
      limitPages(pages);
      this.#frames = await tiffPages(this.file.content, pages);
    }
    const first = await this.#describe(1);
    // A file that is cut short has a good header. Decoding it now spares the user a model download.
    const { scale } = imageScale(first, FULL_SIDE);
    if (this.pageCount === 1) this.#decoded = { scale, raster: await this.#draw(1, first, scale) };
    return this;
  }

  async sizeOf(page: number): Promise<Size> {
    const { width, height } = await this.#describe(page);
    return { width, height };
  }

  async render({ page, longestSide, scanSide }: RenderRequest): Promise<RenderedPage> {
    const { hasAlpha, depth = 'uchar', ...size } = await this.#describe(page);
    const { scale, isLong } = imageScale(size, scanSide ?? longestSide);
    let raster = this.#decoded?.scale === scale ? this.#decoded.raster : await this.#draw(page, size, scale);
    this.#decoded = undefined;
    // Light text on a clear background was made for a dark theme.
    if (hasAlpha && raster.pixels.every((value) => value >= MID_GREY))
      raster = await this.#draw(page, size, scale, { background: 'black' });
    // A scanner may fill only 12 of 16 bits, and floats end at 1.
    else if (depth !== 'uchar' && raster.pixels.every((value) => value < MID_GREY)) {
      const { channels } = await (await this.#load(page)).stats();
      const gain = (depth === 'ushort' ? WHITE_OF_16_BITS : WHITE) / (Math.max(...channels.map(({ max }) => max)) || 1);
      raster = await this.#draw(page, size, scale, { gain });
    }
    return { width: size.width, height: size.height, isLong, raster };
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  #load(page: number): Promise<Sharp> {
    return loadImage(this.input, {
      page: this.#frames[page - 1].index,
      autoOrient: true,
      failOn: 'error',
      ...this.options,
    });
  }

  /** The size is as displayed. */
  async #describe(page: number): Promise<ImageInfo> {
    const reading: Promise<ImageInfo> =
      this.type === 'BMP'
        ? bmpSize(this.file.content)
        : (await this.#load(page))
            .metadata()
            .then(({ autoOrient, hasAlpha, pages, depth }) => ({ ...autoOrient, hasAlpha, pages, depth }));
    const { width, height, ...rest } = await reading.catch(this.#throwUnreadable);
    limitPixels({ width, height });
    const { pixelAspect } = this.#frames[page - 1];
    return {
      ...rest,
      width: Math.round(width * Math.max(1, 1 / pixelAspect)),
      height: Math.round(height * Math.max(1, pixelAspect)),
    };
  }

  async #draw(page: number, size: Size, scale: number, { background = 'white', gain = 1 } = {}): Promise<Raster> {
    const image =
      this.type === 'BMP' ? await decodeBmp(this.file, scale).catch(this.#throwUnreadable) : await this.#load(page);
    const { data, info } = await (gain === 1 ? image : image.linear(gain))
      .flatten({ background })
      .resize(Math.ceil(size.width * scale), Math.ceil(size.height * scale), { fit: 'fill' })
      .toColourspace('srgb')
      .raw({ depth: 'uchar' })
      .toBuffer({ resolveWithObject: true })
      .catch(this.#throwUnreadable);
    return { width: info.width, height: info.height, pixels: data };
  }

  readonly #throwUnreadable = (error: unknown): never => {
    const cause = causeOf(error);
    const compression = /(\w[\w -]*) compression support is not configured/.exec(cause)?.[1];
    throw new Failure(
      'input',
      compression
        ? `${this.type} images with ${compression} compression are not read; save it again as PNG or PDF`
        : `the ${this.type} image is damaged (${cause})`,
    );
  };
}
