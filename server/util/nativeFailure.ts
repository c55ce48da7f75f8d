import { release } from 'node:os';
import { causeOf, Failure } from './failure';

// This is the kernel of macOS 14, the oldest system on which ONNX Runtime's binaries load.
const OLDEST_DARWIN = 23;

export interface Machine {
  platform: string;
  arch: string;
  /** The system is Linux without glibc, such as Alpine. */
  isMusl: boolean;
  /** The kernel's version. */
  kernel: string;
}

function thisMachine(): Machine {
  const { platform, arch } = process;
  const report = (): { header: { glibcVersionRuntime?: string } } => process.report.getReport() as never;
  return { platform, arch, kernel: release(), isMusl: platform === 'linux' && !report().header.glibcVersionRuntime };
}

function adviceFor({ platform, arch, isMusl, kernel }: Machine): string {
  const elsewhere = 'a remote window or a container with Debian or Ubuntu';
  if (platform === 'darwin' && arch === 'x64')
    return `There is no build for Intel Macs. On Apple silicon, install the arm64 VS Code or Node.js; otherwise use ${elsewhere}`;
  if (platform === 'darwin' && parseInt(kernel) < OLDEST_DARWIN)
    return `It needs macOS 14 or later. Update macOS, or use ${elsewhere}`;
  if (isMusl) return `It needs glibc, which Alpine lacks. Use ${elsewhere}`;
  if (!['linux', 'win32', 'darwin'].includes(platform) || !['x64', 'arm64'].includes(arch))
    return `There is no build for this machine. Use ${elsewhere} on x64 or arm64`;
  const reinstall = `install Pagefork's package for ${platform}-${arch} again, or set pagefork.runtime to a Node.js`;
  return platform === 'win32'
    ? `Install the Microsoft Visual C++ Redistributable from https://aka.ms/vs/17/release/vc_redist.${arch}.exe and try again. If you have it, ${reinstall}`
    : `Please ${reinstall}`;
}

/** Returns the failure for a native library that does not load, with advice for this machine. */
export function nativeFailure(library: string, error: unknown, machine = thisMachine()): Failure {
  return new Failure(
    'setup',
    `${library} does not load on ${machine.platform}-${machine.arch}. ${adviceFor(machine)} (${causeOf(error)})`,
  );
}
