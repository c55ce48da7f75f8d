// Presents a PDF portfolio as one source: its cover, and then the pages of each PDF and image in it.
import { causeOf, Failure, hasCode } from '../util/failure';
import type { NamedFile } from '../core/facts';
import { startsAsSource } from './fileType';
import { limitBytes, limitPages, type Size } from './limits';
import { shownName, type Attachment } from './pdfAttachments';
import type { PdfSource } from './pdf';
import type { RenderedPage, RenderRequest, Source } from './source';

// Each file is opened once to count its pages, so their number is bounded.
const MAX_FILES = 1000;
// A file that can't be read counts as one failed page of this size, in points.
const A4 = { width: 595, height: 842 };
// A file with such a name counts as a source even if its content is too damaged or too large to tell.
const SOURCE_NAME = /\.(pdf|png|jpe?g|webp|tiff?|gif|bmp|avif)$/i;

interface PortfolioMember {
  file: Attachment;
  /** This counts among the portfolio's pages, from 1. */
  firstPage: number;
  /** Why the file can't be read. */
  problem?: string;
}

/** The files are unpacked one at a time, and never to disk, since the portfolio may be encrypted. */
export class Portfolio implements Source {
  pageCount: number;
  isEncrypted: boolean;
  readonly lockedFiles: string[] = [];
  readonly #members: PortfolioMember[] = [];
  readonly #unread: NamedFile[] = [];
  #unpackedBytes = 0;
  #current: { member: PortfolioMember; source: Source } | undefined;

  constructor(
    private readonly cover: PdfSource,
    private readonly openInner: (content: Buffer) => Promise<Source>,
  ) {
    this.pageCount = cover.pageCount;
    this.isEncrypted = cover.isEncrypted;
  }

  async open(): Promise<Source> {
    for (const [at, file] of this.cover.attachments.files.entries()) {
      if (at < MAX_FILES) await this.#add(file);
      else this.#unread.push({ name: shownName(file.name), problem: `only ${MAX_FILES} files are read` });
    }
    return this;
  }

  async sizeOf(page: number): Promise<Size> {
    const member = this.#memberAt(page);
    if (!member) return this.cover.sizeOf(page);
    return member.problem ? A4 : (await this.#sourceOf(member)).sizeOf(page - member.firstPage + 1);
  }

  async render(request: RenderRequest): Promise<RenderedPage> {
    const member = this.#memberAt(request.page);
    if (!member) {
      const rendered = await this.cover.render(request);
      const unread = request.page === this.cover.pageCount ? this.#unread : [];
      return { ...rendered, attached: [...(rendered.attached ?? []), ...unread] };
    }
    const name = shownName(member.file.name);
    if (member.problem) throw new Failure('input', `the attached file "${name}" is not read: ${member.problem}`);
    const before = member.firstPage - 1;
    const rendered = await (await this.#sourceOf(member)).render({ ...request, page: request.page - before });
    const inner = rendered.innerFile;
    const innerFile = { name: inner ? `${name}/${inner.name}` : name, firstPage: before + (inner?.firstPage ?? 1) };
    return { ...rendered, innerFile };
  }

  async close(): Promise<void> {
    await this.#current?.source.close();
    await this.cover.close();
  }

  async #add(file: Attachment): Promise<void> {
    const name = shownName(file.name);
    const firstPage = this.pageCount + 1;
    let isSource = SOURCE_NAME.test(file.name);
    try {
      limitBytes(this.#unpackedBytes, 'the unpacked portfolio');
      const content = await this.cover.readAttachment(file);
      this.#unpackedBytes += content.length;
      isSource ||= await startsAsSource(content);
      if (!isSource) throw new Error('it is not a PDF or an image');
      const source = await this.openInner(content);
      await source.close();
      limitPages(this.pageCount + source.pageCount, 'with it, the portfolio');
      this.pageCount += source.pageCount;
      this.isEncrypted ||= source.isEncrypted;
      this.lockedFiles.push(...(source.lockedFiles ?? []));
      this.#members.push({ file, firstPage });
    } catch (error) {
      const problem = shownName(causeOf(error));
      this.#unread.push({ name, problem });
      if (hasCode(error, 'password')) this.lockedFiles.push(name);
      if (!isSource) return;
      this.pageCount++;
      this.#members.push({ file, firstPage, problem });
    }
  }

  /** A page of the cover has no member. */
  #memberAt(page: number): PortfolioMember | undefined {
    return this.#members.findLast(({ firstPage }) => firstPage <= page);
  }

  async #sourceOf(member: PortfolioMember): Promise<Source> {
    if (this.#current?.member !== member) {
      await this.#current?.source.close();
      this.#current = undefined;
      this.#current = { member, source: await this.openInner(await this.cover.readAttachment(member.file)) };
    }
    return this.#current.source;
  }
}
