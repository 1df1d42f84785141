import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { TlsFiles } from '../../src/local-stack/index.ts';
import { findOrInstall, openssl } from './programs.ts';
import { scratchDirectory } from './servers.ts';

/** A new authority, and a server certificate that it signed for `names`. */
export async function makeCertificates(names = 'IP:127.0.0.1,DNS:localhost'): Promise<TlsFiles> {
  const cwd = await scratchDirectory();
  const executable = await findOrInstall(openssl);
  const run = (args: string) => execa(executable, args.split(' '), { cwd });
  const newKey = '-newkey rsa:2048 -nodes';

  await writeFile(join(cwd, 'server.ext'), `subjectAltName=${names}\n`);
  await run(`req -x509 ${newKey} -subj /CN=test-ca -days 2 -keyout ca.key -out ca.pem`);
  await run(`req ${newKey} -subj /CN=test-server -keyout server.key -out server.csr`);
  await run(
    'x509 -req -in server.csr -CA ca.pem -CAkey ca.key -set_serial 1 -days 2 ' +
      '-extfile server.ext -out server.pem',
  );
  return {
    caFile: join(cwd, 'ca.pem'),
    certFile: join(cwd, 'server.pem'),
    keyFile: join(cwd, 'server.key'),
  };
}
