import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { freePort } from '../../src/local-stack/index.ts';
import { packagePath } from '../../src/package-root.ts';
import { printed } from '../support/cli.ts';

it('passes over a port that a program listens on', async () => {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;

  expect(await freePort(port)).not.toBe(port);
});

it('gives a port out once, though its server does not listen yet', async () => {
  const port = await freePort();

  expect(await freePort(port)).not.toBe(port);
});

it('keeps a port for the process that was given it, until that process is killed', async () => {
  // Outside the range that the other tests draw from, so that none of them takes it in between.
  const program = `
    import { freePort } from './src/local-stack/ports.ts';
    console.log('port ' + (await freePort(9123)) + '.');
    process.stdin.resume();`;
  const holder = execa('node', ['--import=tsx', '--input-type=module', '--eval', program], {
    cwd: packagePath(),
    reject: false,
  });
  onTestFinished(() => void holder.kill('SIGKILL'));
  const port = Number((await printed(holder, /port (\d+)\./))[1]);

  expect(await freePort(port)).not.toBe(port);
  holder.kill('SIGKILL');
  await holder;
  expect(await freePort(port)).toBe(port);
});
