/** Programs that only the tests need. `await findOrInstall(chromium)` gives the path of one. */
import type { Program } from '../../src/local-stack/index.ts';

export { findOrInstall } from '../../src/local-stack/index.ts';

const everywhere = (name: string) => ({
  'apt-get': [name],
  dnf: [name],
  pacman: [name],
  apk: [name],
  brew: [name],
});

export const chromium: Program = {
  title: 'Chromium',
  executables: ['chromium', 'chromium-browser', 'google-chrome', 'Google Chrome'],
  directories: ['/Applications/Google Chrome.app/Contents/MacOS'],
  packages: { ...everywhere('chromium'), brew: ['--cask', 'google-chrome'] },
};

export const openssl: Program = {
  title: 'OpenSSL',
  executables: ['openssl'],
  conda: 'openssl',
  packages: everywhere('openssl'),
};

export const promtool: Program = {
  title: 'promtool',
  executables: ['promtool'],
  packages: { ...everywhere('prometheus'), dnf: ['golang-github-prometheus'] },
};
