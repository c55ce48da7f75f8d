// Desktop VS Code uses the operating system's proxy but offers it to no child process, so it is read here.
import { execFile } from 'node:child_process';
import { BlockList, isIPv4 } from 'node:net';
import { win32 } from 'node:path';
import { promisify } from 'node:util';
import { escapeRegExp } from 'es-toolkit';

const WINDOWS_KEY = String.raw`HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings`;
const READ_TIMEOUT_MS = 10_000;
/** In a list of exceptions, it stands for every name without a dot. */
const PLAIN_NAMES = '<local>';
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** The proxies are `HOST:PORT`, by the scheme that they serve. */
interface ProxySettings {
  http?: string;
  https?: string;
  exceptions: string[];
}

/** Returns the proxy that the system's settings give for this address. A proxy script (PAC) is not run. */
export async function systemProxyFor({ hostname, protocol }: URL): Promise<string | undefined> {
  if (LOOPBACK.test(hostname)) return undefined;
  // Where the settings can't be read, the direct way may still work.
  const settings = await readSettings().catch(() => undefined);
  if (!settings || settings.exceptions.some((exception) => covers(exception, hostname))) return undefined;
  return protocol === 'https:' ? settings.https : settings.http;
}

async function readSettings(): Promise<ProxySettings | undefined> {
  const print = async (program: string, ...args: string[]): Promise<string> =>
    (await promisify(execFile)(program, args, { timeout: READ_TIMEOUT_MS, windowsHide: true })).stdout;
  // Windows would look for a bare name in the current folder first, which may hold anyone's files.
  const registryTool = win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
  if (process.platform === 'win32') return windowsSettings(await print(registryTool, 'query', WINDOWS_KEY));
  if (process.platform === 'darwin') return macSettings(await print('/usr/sbin/scutil', '--proxy'));
  if (/GNOME|Unity|Cinnamon/i.test(process.env.XDG_CURRENT_DESKTOP ?? ''))
    return gnomeSettings(await print('gsettings', 'list-recursively', 'org.gnome.system.proxy'));
  return undefined;
}

/** `ProxyServer` is one proxy for all schemes, or a list such as `http=a:1;https=b:2`. */
function windowsSettings(text: string): ProxySettings | undefined {
  const valueOf = (name: string): string => new RegExp(`^ +${name} +REG_\\w+ +(.*)$`, 'im').exec(text)?.[1] ?? '';
  const listOf = (name: string): string[] => valueOf(name).match(/[^;\s]+/g) ?? [];
  if (!Number(valueOf('ProxyEnable'))) return undefined;
  const servers = listOf('ProxyServer');
  const proxyOf = (scheme: string): string | undefined =>
    servers.find((server) => server.startsWith(`${scheme}=`))?.slice(scheme.length + 1) ??
    servers.find((server) => !server.includes('='));
  return { http: proxyOf('http'), https: proxyOf('https'), exceptions: listOf('ProxyOverride') };
}

function macSettings(text: string): ProxySettings {
  // Deeper lines belong to single network interfaces.
  const valueOf = (name: string): string | undefined => new RegExp(`^ {2}${name} : (\\S+)$`, 'm').exec(text)?.[1];
  const proxyOf = (scheme: string): string | undefined =>
    valueOf(`${scheme}Enable`) === '1' ? address(valueOf(`${scheme}Proxy`), valueOf(`${scheme}Port`)) : undefined;
  const list = /^ {2}ExceptionsList : <array> \{([^}]*)/m.exec(text)?.[1] ?? '';
  const exceptions: string[] = list.match(/(?<= : )\S+/g) ?? [];
  if (valueOf('ExcludeSimpleHostnames') === '1') exceptions.push(PLAIN_NAMES);
  return { http: proxyOf('HTTP'), https: proxyOf('HTTPS'), exceptions };
}

function gnomeSettings(text: string): ProxySettings | undefined {
  const valueOf = (key: string): string =>
    new RegExp(`^org\\.gnome\\.system\\.proxy\\W${key} (.*)$`, 'm').exec(text)?.[1].replaceAll("'", '') ?? '';
  if (valueOf('mode') !== 'manual') return undefined;
  const [http, https] = ['http', 'https'].map((scheme) =>
    address(valueOf(`${scheme} host`), valueOf(`${scheme} port`)),
  );
  return { http, https: https ?? http, exceptions: valueOf('ignore-hosts').match(/[^[\], ]+/g) ?? [] };
}

function address(host: string | undefined, port: string | undefined): string | undefined {
  return host && Number(port) ? `${host}:${port}` : undefined;
}

/** An exception is a name with wildcards, a suffix such as `.example.com`, or a subnet, which macOS writes as `169.254/16`. */
function covers(exception: string, hostname: string): boolean {
  if (exception === PLAIN_NAMES) return !hostname.includes('.');
  const [, network, bits] = /^([\d.]+)\/([12]?\d|3[0-2])$/.exec(exception) ?? [];
  if (network) {
    const start = `${network}.0.0.0`.split('.', 4).join('.');
    if (!isIPv4(start) || !isIPv4(hostname)) return false;
    const subnet = new BlockList();
    subnet.addSubnet(start, Number(bits));
    return subnet.check(hostname);
  }
  const pattern = exception.replace(/^\./, '*.').split(/\*+/).map(escapeRegExp).join('.*');
  return new RegExp(`^${pattern}$`, 'i').test(hostname);
}
