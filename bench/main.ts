import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { causeOf } from '../server/util/failure';
import { stopwatch } from '../server/util/stopwatch';
import { reportAccuracy } from './accuracy';
import { reportAgreement } from './agreement';
import { reportDocuments } from './documents';
import { reportDrafts } from './drafts';
import { reportEditor } from './editor';
import { reportFamily } from './families';
import { FULL_SIZES } from './families/fullSizes';
import { holdFloors } from './floors';
import { reportInvoices, reportShuffle } from './generated';
import { runGpuBench, writeGpuBundle } from './gpu/bundle';
import { labelledPages } from './labelledPages';
import { reportLimits } from './limits';
import { reportLines } from './lines';
import { readInAllWays, reportWays, WAYS } from './modes';
import { reportOmniDocBench, reportPdfParseBench } from './otherSets';
import { CPU_PARTS, reportCpuTime, type CpuTimeFlags } from './peers/cpuTime';
import { reportEfforts, reportFlight, reportStart } from './pipelines';
import { describeMachine } from './report';
import { parseFiles } from './runCli';
import { reportScale, type Scale } from './scale';
import { reportScreenshots } from './screenshots';
import { reportScripts } from './scripts/report';
import { reportLostToFurniture, reportUnflaggedTables } from './silentFaults';
import { reportPeers, reportSpeed, reportTower, type Peer } from './speed';
import { reportCharts, reportFields, type Sample } from './tasks';
import { reportWine } from './wine/report';

interface Flags {
  every: number;
  out?: string;
}

const program = new Command('npm run bench --').hook('preAction', () => console.log(describeMachine()));

const command = (name: string, description: string): Command =>
  program.command(name, { isDefault: name === 'accuracy' }).description(description);

function overPages(name: string, description: string): Command {
  return command(name, description)
    .argument('[folder]', 'pages, with their labels in markdown/', 'samples')
    .option('--every <N>', 'take one page in N', Number, 1);
}

/** Adds the options of a command that runs `pagefork parse`. */
function parsing(parent: Command): Command {
  return parent
    .argument('[options...]', 'more options for pagefork parse')
    .option('--out <DIR>', 'where the outputs go; by default, a new temporary folder')
    .allowUnknownOption();
}

function outFolder({ out = mkdtempSync(join(tmpdir(), 'pagefork-bench-')) }: Flags): string {
  mkdirSync(out, { recursive: true });
  return out;
}

function toPeer(text: string): Peer {
  const [, name, command] = /^([\w.-]+)=(.*\{image\}.*)$/s.exec(text) ?? [];
  if (!name) throw new Error(`a peer is NAME=COMMAND, with {image} in its command, and not: ${text}`);
  return { name, command };
}

parsing(overPages('accuracy', 'parse and score the pages, and time each stage (the default)')).action(
  async (folder: string, options: string[], flags: Flags) => {
    const [pages, out] = [labelledPages(folder, flags.every), outFolder(flags)];
    const time = stopwatch();
    const mostBytes = await parseFiles(
      pages.map(({ path }) => path),
      out,
      options,
    );
    const seconds = time();
    await reportAccuracy(pages, out);
    console.log(`Wall time, with start-up: ${(seconds / pages.length).toFixed(2)} s a page`);
    console.log(`Most memory held at once: ${(mostBytes / 1e9).toFixed(2)} GB`);
  },
);

overPages('score', "score Markdown that is already written, Pagefork's or another parser's")
  .requiredOption('--out <DIR>', 'holds NAME.md for each page')
  .action((folder: string, { every, out }: Required<Flags>) => reportAccuracy(labelledPages(folder, every), out));

parsing(command('omnidocbench', 'text edit distance').argument('<folder>', 'holds images/ and regions.json')).action(
  (folder: string, options: string[], flags: Flags) => reportOmniDocBench(folder, outFolder(flags), options),
);

parsing(command('pdf-parse-bench', 'tables or formulas').argument('<folder>', 'holds pdfs/ and ground_truth/')).action(
  (folder: string, options: string[], flags: Flags) => reportPdfParseBench(folder, outFolder(flags), options),
);

parsing(
  command('documents', 'score olmocr/NAME, icdar2013 or readoc').argument('<folder>', 'holds pdfs/ and the labels'),
)
  .option('--every <N>', 'take one document in N', Number, 1)
  .option('--score-only', "score the Markdown that is in --out already, Pagefork's or another parser's")
  .action((folder: string, options: string[], flags: Flags & { scoreOnly?: true }) =>
    reportDocuments(folder, { ...flags, out: outFolder(flags) }, options),
  );

command('unflagged', 'count the wrong tables on pages with no flag')
  .argument('<folder>', 'icdar2013')
  .argument('<results>', 'the --out of documents')
  .action(reportUnflaggedTables);

command('furniture', 'count the body words that are taken for furniture')
  .argument('<folder>', 'dp-bench')
  .argument('<results>', 'the --out of accuracy')
  .action(reportLostToFurniture);

command('floors', 'fail where a quick sample of the sets of real documents scores under its floor')
  .argument('<folder>', 'holds olmocr/, icdar2013/ and readoc/')
  .action(holdFloors);

parsing(command('invoices', 'amounts, dates and numbers on generated, damaged invoices'))
  .option('--count <N>', 'how many', Number, 12)
  .option('--seed <N>', "the first one's", Number, 100)
  .action((options: string[], flags: Flags & { count: number; seed: number }) =>
    reportInvoices(flags.count, flags.seed, outFolder(flags), options),
  );

parsing(command('screenshots', 'exact lines of code in generated screenshots'))
  .option('--count <N>', 'how many', Number, 60)
  .option('--seed <N>', "the first one's", Number, 900)
  .action((options: string[], flags: Flags & { count: number; seed: number }) =>
    reportScreenshots(flags.count, flags.seed, outFolder(flags), options),
  );

parsing(command('scripts', 'score the scripts that Tesseract reads, on generated and damaged pages'))
  .option('--count <N>', 'pages of each script', Number, 3)
  .action((options: string[], flags: Flags & { count: number }) =>
    reportScripts(flags.count, outFolder(flags), options),
  );

parsing(command('shuffle', 'word accuracy on generated prose, in order and shuffled')).action(
  (options: string[], flags: Flags) => reportShuffle(outFolder(flags), options),
);

function generating(name: string, description: string, count: number): Command {
  return command(name, description)
    .option('--count <N>', 'how many', Number, count)
    .option('--seed <N>', "the first one's", Number, 1000)
    .option('--line-reader <NAME|DIR|none>', 'as for parse', '')
    .option('--out <DIR>', 'where the pages go; by default, a new temporary folder');
}

generating('fields', 'named fields on generated invoices, receipts and forms', 40)
  .option('--forms <FORM...>', 'pdf, png, or jpg for a damaged scan', ['pdf', 'jpg'])
  .action((flags: Flags & Sample & { forms: string[] }) =>
    reportFields({ ...flags, out: outFolder(flags) }, flags.forms),
  );

generating('charts', 'values of generated charts', 15).action((flags: Flags & Sample) =>
  reportCharts({ ...flags, out: outFolder(flags) }),
);

overPages('drafts', 'compare corrupted drafts and hierarchical decoding with the default')
  .option('--f32', 'in place of int8')
  .action((folder: string, { every, f32 }: Flags & { f32?: true }) =>
    reportDrafts(labelledPages(folder, every), f32 ? 'f32' : 'auto'),
  );

overPages('modes', 'compare the decoding modes and drafters, from pixels')
  .option('--ways <WAY...>', 'each a mode, or MODE:DRAFTER,DRAFTER', WAYS)
  .option('--out <DIR>', 'keeps each reading, so that a run can go on; by default, a new temporary folder')
  .option('--threads <N>', 'for the model', Number, 0)
  .option('--backwards', 'start at the last page, to share the work with another run on the same --out')
  .option('--f32', 'in place of int8')
  .option('--with-text', "give the model a PDF's own text as its draft")
  .action(
    async (
      folder: string,
      flags: Flags & { ways: string[]; threads: number; backwards?: true; f32?: true; withText?: true },
    ) => {
      const [pages, out] = [labelledPages(folder, flags.every), outFolder(flags)];
      const options = {
        threads: flags.threads,
        precision: flags.f32 ? 'f32' : 'auto',
        withText: flags.withText ?? false,
      } as const;
      await readInAllWays(flags.backwards ? pages.toReversed() : pages, flags.ways, out, options);
      reportWays(pages, flags.ways, out);
    },
  );

overPages('efforts', 'compare the time of the three efforts').action((folder: string, { every }: Flags) =>
  reportEfforts(labelledPages(folder, every)),
);

overPages('speed', 'compare wall time and memory with --precision f32 --decode serial, and with peers')
  .option('--out <DIR>', 'where the readings go; by default, a new temporary folder')
  .option('--peer <NAME=COMMAND...>', 'a program that prints its reading of the PNG {image}', [])
  .option('--peer-pages <NAME...>', 'the pages for the peers; by default, the first two')
  .option('--peers-only', 'leave out the f32 serial reading')
  .action(async (folder: string, flags: Flags & { peer: string[]; peerPages?: string[]; peersOnly?: true }) => {
    const [pages, out, peers] = [labelledPages(folder, flags.every), outFolder(flags), flags.peer.map(toPeer)];
    const named = flags.peerPages?.map((name) => {
      const page = labelledPages(folder, 1).find((labelled) => labelled.name === name);
      if (!page) throw new Error(`${folder} has no page ${name}`);
      return page;
    });
    const peerPages = named ?? pages.slice(0, 2);
    await reportTower(pages[0]);
    if (!flags.peersOnly) await reportSpeed(pages, out);
    if (peers.length > 0) await reportPeers(peers, peerPages, out);
  });

overPages('flight', 'pages and tokens a second, by pages in flight')
  .option('--counts <N...>', 'how many are in flight', ['1', '2', '3', '4'])
  .action((folder: string, { every, counts }: Flags & { counts: string[] }) =>
    reportFlight(labelledPages(folder, every), counts.map(Number)),
  );

overPages('lines', 'time the OCR engine')
  .option('--peer <COMMAND>', 'it is given PNGs, and prints the seconds for each')
  .action((folder: string, flags: Flags & { peer?: string }) =>
    reportLines(labelledPages(folder, flags.every), outFolder(flags), flags.peer),
  );

parsing(command('scale', 'time and memory on generated PDFs, by their length'))
  .option('--pages <N>', 'of the shorter PDF with text; the longer has ten times as many', Number, 100)
  .option('--scans <N>', 'scanned pages for the model', Number, 50)
  .action((options: string[], flags: Flags & Scale) => reportScale(flags, outFolder(flags), options));

command('cpu', 'CPU time against other parsers, at start-up, and on pages with ten times the content')
  .argument('<folder>', 'holds readoc/, icdar2013/, dp-bench/ and cases/large/')
  .option('--python <PATH>', 'has pymupdf4llm, liteparse and faster-paddle', 'python3')
  .option('--parts <PART...>', CPU_PARTS.join(', '), [...CPU_PARTS])
  .option('--efforts <EFFORT...>', "Pagefork's", ['fast', 'balanced'])
  .option('--every <N>', 'take one digital document in N', Number, 1)
  .option('--scans-every <N>', 'take one page from pixels in N', Number, 4)
  .option('--before <CLI>', "an earlier build's cli.js, to compare the start with")
  .option('--out <DIR>', 'where the outputs go; by default, a new temporary folder')
  .action((folder: string, flags: CpuTimeFlags) => reportCpuTime(folder, { ...flags, out: outFolder(flags) }));

command('limits', 'time and memory on generated files at the limits, and past them')
  .option('--out <DIR>', 'where the files go; by default, a new temporary folder')
  .action((flags: Flags) => reportLimits(outFolder(flags)));

parsing(command('agree', 'edit distance between the forms of one page'))
  .requiredOption('--files <FILE...>', 'each of their pages is the same page')
  .action((options: string[], flags: Flags & { files: string[] }) =>
    reportAgreement(flags.files, outFolder(flags), options),
  );

command('family', 'build a large family at its published size from seeded weights, and measure it')
  .addArgument(new Argument('<name>').choices(Object.keys(FULL_SIZES)))
  .option('--threads <N>', 'for the model', Number, 0)
  .option('--f32', 'in place of int8')
  .option('--gpu', 'on WebGPU')
  .option('--picture <WxH>', "the page's pixels", '760x865')
  .action(
    (name: string, { threads, f32, gpu, picture }: { threads: number; f32?: true; gpu?: true; picture: string }) =>
      reportFamily(name, picture.split('x').map(Number), {
        threads,
        precision: f32 ? 'f32' : 'auto',
        device: gpu ? 'gpu' : 'cpu',
      }),
  );

command('gpu', 'compare the GPU with the CPU, and time both')
  .argument('[models...]', `checkpoint folders, or for seeded weights: granite, ${Object.keys(FULL_SIZES).join(', ')}`)
  .option('--bundle [FILE]', 'write it as an archive for a bare Linux machine, by default pagefork-gpu-bench.tar.xz')
  .action((models: string[], { bundle }: { bundle?: string | true }) =>
    bundle ? writeGpuBundle(bundle === true ? 'pagefork-gpu-bench.tar.xz' : bundle) : runGpuBench(models),
  );

command('wine', "time a tile on the Windows package's native kernels and on ONNX Runtime's, under Wine")
  .argument('[levels...]', "instruction sets; by default, this CPU's best")
  .action(reportWine);

command('start', 'measure the time until the model is ready').action(reportStart);

overPages('editor', 'time the preview, a correction and a paste in VS Code; run `npm run package` first').action(
  (folder: string, { every }: Flags) => reportEditor(labelledPages(folder, every)),
);

program.parseAsync().catch((error: unknown) => {
  console.error(`bench: ${causeOf(error)}`);
  process.exitCode = 1;
});
