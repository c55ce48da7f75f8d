// The way between stored regions and the typed nodes of structure/: nodes are made of regions, and regions written from nodes.
import { omit } from 'es-toolkit';
import { needsHtml, type Content } from '../core/block';
import { isFurniture, type Flag, type Page, type Region } from '../core/page';
import { assignDepths } from '../structure/lists';
import { isPinned, type PageNode, type RegionNode } from '../structure/nodes';
import { FOOTNOTE } from '../text/footnotes';
import { TracedText } from '../text/tracedText';
import { listMarkers, type ItemMarker } from './list';
import { writeSeam, type WrittenNode, type WrittenSeam } from './seams';
import { unpadded } from './table';
import { writeNode } from './writeNode';

/** A footnote's label. Its group is the name of the mark. */
const NOTE_LABEL = /(?<!\\)\[\^(?:p\d+-)?(\w+)\]/g;
const UNKNOWN_CONTENT: Content = { kind: 'text', text: '' };

export function pageNodeOf(page: Pick<Page, 'number' | 'regions' | 'features' | 'startsAnew' | 'label'>): PageNode {
  const { number, features, startsAnew, label } = page;
  const nodes = page.regions.map((region) => nodeOf(region, features?.keepsFurniture === true));
  assignDepths(nodes);
  return { number, features, startsAnew, label, nodes, noteLabels: new Map() };
}

function nodeOf(region: Region, keepsFurniture: boolean): RegionNode {
  const { content = UNKNOWN_CONTENT, features, markdown } = region;
  const opaque = region.reader === 'user' || !region.content ? footnotesIn(markdown) : undefined;
  const keepsKind = isPinned({ region, opaque });
  return {
    region,
    content,
    features,
    box: features?.box ?? region.box,
    isBlank: opaque ? markdown === '' : isBlank(content),
    opaque,
    kind: keepsKind ? region.kind : content.kind,
    isLeftOut: keepsKind ? region.leftOut === true : isFurniture(content) && !keepsFurniture,
    depth: 0,
    // A join may have made HTML of a table that the user has edited since.
    isHtml: content.kind === 'table' && (needsHtml(content) || (opaque !== undefined && markdown.includes('</tr>'))),
    references: [],
  };
}

function footnotesIn(markdown: string): RegionNode['opaque'] {
  const references = Array.from(markdown.matchAll(NOTE_LABEL), ([, name]) => name);
  return { references, defines: FOOTNOTE.exec(markdown)?.[1] };
}

function isBlank(content: Content): boolean {
  if (content.kind === 'table') return content.rows.length === 0;
  if (content.kind === 'figure' && (content.rows.length > 0 || content.file !== undefined)) return false;
  return content.kind !== 'checkbox' && content.text === '';
}

type WrittenText = WrittenNode & Pick<Region, 'flags'>;

/** Writes the regions of a document's pages, which it takes in their order. */
export class RegionWriter {
  /** The list items that were open at the end of the last page. */
  #openItems: ItemMarker[] = [];
  /** The seam before each node of the coming page that continues the last one. */
  #seams = new Map<RegionNode, WrittenSeam>();

  /** `next` is needed where it continues something of this page. */
  write(page: PageNode, next?: PageNode): Region[] {
    const { markers, open } = listMarkers(page.nodes, this.#openItems);
    const texts = page.nodes.map((node) => textOfNode(node, page, markers));
    const byId = new Map(texts.map((text) => [text.node.region.id, text]));
    const arriving = next?.nodes.filter(({ join }) => join && byId.has(join.from)) ?? [];
    const nextMarkers = arriving.length > 0 ? listMarkers(next!.nodes, open).markers : markers;

    const seams = new Map([...this.#seams].filter(([node]) => page.nodes.includes(node)));
    const cuts = new Map<RegionNode, number>();
    for (const second of [...texts, ...arriving.map((node) => textOfNode(node, next!, nextMarkers))]) {
      const first = second.node.join && byId.get(second.node.join.from);
      const seam = first && writeSeam(first, second);
      if (!seam) continue;
      seams.set(second.node, seam);
      cuts.set(first.node, seam.cut);
    }
    this.#openItems = open;
    this.#seams = seams;
    return texts.map((text) => regionOf(text, seams.get(text.node), cuts.get(text.node) ?? 0));
  }
}

/** The editor assembles the whole document at each change. This spares it writing a region about which nothing new is decided. */
const lastWritten = new WeakMap<Content, { decisions: string; markdown: string }>();

/** All that a node's Markdown depends on, beside its content. */
function decisionsOn(node: RegionNode, marker: ItemMarker | undefined): string {
  const { kind, level, isHtml, join, nextJoin, references, definition } = node;
  return JSON.stringify([kind, level, isHtml, join, nextJoin, references, definition, marker]);
}

function textOfNode(node: RegionNode, page: PageNode, markers: ReadonlyMap<RegionNode, ItemMarker>): WrittenText {
  const { markdown, flags } = node.region;
  const marker = markers.get(node);
  const decisions = decisionsOn(node, marker);
  const last = lastWritten.get(node.content);
  if (!node.opaque && last?.decisions === decisions && last.markdown === markdown && markdown !== '')
    return { node, markdown, flags };

  const written = node.opaque ? relabelled(markdown, page) : writeNode(node, marker);
  if (!node.opaque) lastWritten.set(node.content, { decisions, markdown: written.text });
  const isSame = written.text === markdown || (node.kind === 'table' && unpadded(written.text) === unpadded(markdown));
  if (isSame && markdown !== '') return { node, markdown, flags };
  const sourceOf = ({ span, contentSpan }: Flag): Flag['contentSpan'] =>
    node.opaque ? span && [span.start, span.end] : contentSpan;
  return { node, markdown: written.text, flags: flags.map((flag) => placed(flag, written, sourceOf(flag))) };
}

/** An earlier page may have taken a footnote's label since the user edited the text. The result is traced to `markdown`. */
function relabelled(markdown: string, { noteLabels }: PageNode): TracedText {
  return TracedText.source(markdown).replace(NOTE_LABEL, (found) => {
    const label = noteLabels.get(FOOTNOTE.exec(found.text)![1]);
    return label ? `[^${label}]` : found;
  });
}

/** A flag whose text has no place in the Markdown is about its whole region. */
function placed(flag: Flag, written: TracedText, source: Flag['contentSpan']): Flag {
  const place = source && written.locate(...source);
  if (!place) return omit(flag, ['span']);
  const [start, end] = place;
  return { ...flag, span: { text: written.text.slice(start, end), start, end } };
}

function regionOf({ node, markdown, flags }: WrittenText, seam: WrittenSeam | undefined, cut: number): Region {
  const skip = seam?.skip ?? 0;
  return {
    ...omit(node.region, ['leftOut', 'continues', 'joint', 'trim']),
    kind: node.kind,
    markdown,
    flags,
    ...(node.isLeftOut && { leftOut: true }),
    ...(seam && { continues: node.join!.from, joint: seam.joint }),
    ...(skip + cut > 0 && { trim: [skip, cut] }),
  };
}
