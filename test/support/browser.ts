import { type Browser, type BrowserContextOptions, chromium as launcher } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { chromium, findOrInstall } from './programs.ts';

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // What a page's routes cannot abort, such as the browser's own traffic, finds no address.
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Runs Chromium for one test file. The result opens a fresh page, which ends with its test. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launcher.launch({ executablePath: await findOrInstall(chromium), args: FLAGS });
  });
  afterAll(() => browser?.close());

  return async (options: BrowserContextOptions = {}) => {
    const context = await browser.newContext({ locale: 'en-GB', ...options });
    context.setDefaultTimeout(20_000);
    onTestFinished(() => context.close());

    /** The requests that were aborted for leaving loopback. */
    const outside: string[] = [];
    await context.route(
      (url) => url.hostname !== '127.0.0.1',
      (route) => {
        outside.push(route.request().url());
        return route.abort();
      },
    );

    /** Uncaught exceptions, and errors on the console, where a content policy reports too. */
    const errors: string[] = [];
    const page = await context.newPage();
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => {
      if (message.type() === 'error') errors.push(message.text());
    });
    return { page, outside, errors };
  };
}
