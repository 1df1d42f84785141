// Runs before `npm start` and `npm test`, when nothing may be installed yet: so plain JavaScript.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import './check-node.js';

const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// npm writes .package-lock.json last, so an interrupted installation lacks it.
const expected = ['.package-lock.json', ...Object.keys({ ...dependencies, ...devDependencies })];

if (!expected.every((name) => existsSync(`node_modules/${name}`))) {
  console.error('Installing the npm dependencies.');
  const flags = ['--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  process.exitCode = spawnSync('npm', ['install', ...flags], { stdio: 'inherit' }).status ?? 1;
}
