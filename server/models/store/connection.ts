import { existsSync, readFileSync, statSync } from 'node:fs';
import tls from 'node:tls';
import { EnvHttpProxyAgent, type Dispatcher } from 'undici';
import { causeOf, Failure } from '../../util/failure';
import type { HubOptions } from '../../api/options';
import { systemProxyFor } from './systemProxy';

const CERTIFICATE_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'];
const LINUX_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt'];
// A mirror may fetch a whole file before it answers.
const SILENCE_MS = 300_000;

export function hubEndpoint({ endpoint }: HubOptions): string {
  const url = (endpoint || process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  if (url.includes('@'))
    throw new Failure('setup', "the mirror's address can't hold a name or a password; use HF_TOKEN");
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new Failure('setup', `the mirror "${url}" is not an http or https address`);
  return url;
}

export function isOffline({ offline }: HubOptions): boolean {
  return offline === true || /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '');
}

export function hubHeaders(): Record<string, string> {
  const headers: Record<string, string> = { 'accept-encoding': 'identity', 'user-agent': 'pagefork' };
  // fetch drops this header on a redirect to another origin.
  if (process.env.HF_TOKEN) headers.authorization = `Bearer ${process.env.HF_TOKEN.trim()}`;
  return headers;
}

/** A download takes the system's proxy where the user names none. A server's requests do not, since they hold documents. */
export async function downloadDispatcher(options: HubOptions, url = hubEndpoint(options)): Promise<Dispatcher> {
  const isNamed = options.proxy || ['http', 'https', 'all'].some((scheme) => variable(`${scheme}_proxy`));
  if (isNamed) return hubDispatcher(options);
  return hubDispatcher({ ...options, proxy: await systemProxyFor(new URL(url)) });
}

/** Returns a dispatcher whose connections go through the user's proxy and trust the user's certificates. */
export function hubDispatcher(options: HubOptions, limit: { connections?: number } = {}): Dispatcher {
  const trust = { ca: trustedCertificates(options.certificates) };
  const proxyFor = (scheme: string): string | undefined => {
    const proxy = options.proxy || variable(`${scheme}_proxy`) || variable('all_proxy');
    return proxy && !proxy.includes('://') ? `http://${proxy}` : proxy;
  };
  try {
    return new EnvHttpProxyAgent({
      ...limit,
      httpProxy: proxyFor('http'),
      httpsProxy: proxyFor('https'),
      noProxy: options.noProxy || undefined,
      token: options.proxyAuthorization || undefined,
      // Many proxies tunnel only to port 443.
      proxyTunnel: false,
      connect: trust,
      requestTls: trust,
      proxyTls: trust,
      headersTimeout: SILENCE_MS,
      bodyTimeout: SILENCE_MS,
    });
  } catch (error) {
    throw new Failure(
      'setup',
      `the proxy's address can't be used (${causeOf(error)}); name one in http.proxy or HTTPS_PROXY`,
    );
  }
}

function variable(name: string): string | undefined {
  return process.env[name] || process.env[name.toUpperCase()];
}

function trustedCertificates(chosenFile: string | undefined): string[] {
  const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();
  if (chosenFile && !isFile(chosenFile)) throw new Failure('setup', `there is no certificate file at ${chosenFile}`);
  const files = [chosenFile, ...CERTIFICATE_VARIABLES.map((name) => process.env[name]), ...LINUX_BUNDLES];
  const present = [...new Set(files)].filter((file) => file !== undefined).filter(isFile);
  // Node can read the system's own store from version 22.15 on.
  const system = (tls as { getCACertificates?: (store: string) => string[] }).getCACertificates?.('system') ?? [];
  return [...tls.rootCertificates, ...system, ...present.map((file) => readFileSync(file, 'utf8'))];
}
