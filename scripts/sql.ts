/**
 * `npm run sql`: MySQL's own client, signed in to the database of the `dev` that is running here.
 * Arguments go to the client, as in `npm run sql -- -e 'SELECT 1'`.
 */
import { execa } from 'execa';
import { readRunningState } from '../src/cli/dev/state.ts';
import { describeFailure } from '../src/cli/failure.ts';
import { findOrInstall, type Program } from '../src/local-stack/index.ts';

const client: Program = {
  title: "MySQL's client",
  executables: ['mariadb', 'mysql'],
  directories: ['/usr/local/mysql/bin'],
  conda: 'mysql-client=8',
  packages: {
    'apt-get': ['mariadb-client-core'],
    dnf: ['mariadb'],
    pacman: ['mariadb-clients'],
    apk: ['mariadb-client'],
    brew: ['mariadb'],
  },
};

try {
  const state = await readRunningState();
  if (!state) throw new Error('No database is running here. Run "npm start" first.');
  const { hostname, port, username, password, pathname } = new URL(state.databaseUrl);
  const options = [
    '--no-defaults',
    '--default-character-set=utf8mb4',
    `--host=${hostname}`,
    `--port=${port}`,
    `--user=${username}`,
    `--database=${pathname.slice(1)}`,
  ];
  const executable = await findOrInstall(client);
  // Ctrl-C is for the client, which cancels its statement and goes on.
  process.on('SIGINT', () => {});
  const { exitCode } = await execa(executable, [...options, ...process.argv.slice(2)], {
    // Not an argument, which every user of the machine could read.
    env: { MYSQL_PWD: decodeURIComponent(password) },
    stdio: 'inherit',
    reject: false,
  });
  process.exitCode = exitCode ?? 1;
} catch (error) {
  console.error(`error: ${describeFailure(error)}`);
  process.exitCode = 1;
}
