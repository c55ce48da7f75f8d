import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { folderWith } from './files';

/** A server on this machine for one test. `requests` records what it was asked. */
export async function serve(answer, tls) {
  const requests = [];
  const server = (tls ? https.createServer(tls) : http.createServer()).on('request', (request, response) => {
    requests.push({ url: request.url, ...request.headers });
    answer(request, response, requests.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { server, requests, port, url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}` };
}

/** Answers with a file, or with the part that a range asks for. */
export function sending(bytes) {
  return (request, response) => {
    const from = Number(/\d+/.exec(request.headers.range ?? '0'));
    response.writeHead(from > 0 ? 206 : 200).end(bytes.subarray(from));
  };
}

/** Passes requests and tunnels on to one loopback server, whatever they name. */
export async function proxyTo({ port }) {
  const proxy = await serve((request, response) => {
    const onward = { host: '127.0.0.1', port, path: new URL(request.url).pathname, headers: request.headers };
    http.get(onward, (reply) => reply.pipe(response.writeHead(reply.statusCode)));
  });
  proxy.server.on('connect', (request, client) => {
    proxy.requests.push({ url: request.url, ...request.headers });
    const upstream = connect(port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    client
      .on('error', () => upstream.destroy())
      .pipe(upstream.on('error', () => client.destroy()))
      .pipe(client);
  });
  return proxy;
}

/** A certificate for 127.0.0.1 that is its own authority. */
export function companyCertificate() {
  const folder = folderWith();
  const [key, path] = [join(folder, 'key.pem'), join(folder, 'company.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=company -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', path], { stdio: 'ignore' });
  return { path, tls: { key: readFileSync(key), cert: readFileSync(path) } };
}
