/** Finds MySQL or MariaDB, and makes a data directory in the way that each wants. */
import { existsSync, realpathSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { findOrInstall } from './install.ts';
import { isExecutable, type Program } from './programs.ts';
import { errorLineIn } from './server.ts';

export type MysqlFlavor = 'mysql' | 'mariadb';

export interface MysqlInstallation {
  readonly executable: string;
  readonly flavor: MysqlFlavor;
}

const mysqlProgram: Program = {
  title: 'MySQL',
  executables: ['mariadbd', 'mysqld'],
  directories: ['/usr/sbin', '/usr/libexec', '/usr/local/mysql/bin'],
  conda: 'mysql-server=8',
  packages: {
    // The core packages hold the programs alone, and start no system service.
    'apt-get': ['mariadb-server-core', 'mariadb-client-core'],
    dnf: ['mariadb-server'],
    pacman: ['mariadb'],
    apk: ['mariadb'],
    brew: ['mariadb'],
  },
};

export async function findMysql(): Promise<MysqlInstallation> {
  const executable = await findOrInstall(mysqlProgram);
  // MariaDB's server may also be installed as mysqld.
  const { stdout } = await execa(executable, ['--no-defaults', '--version']);
  return { executable, flavor: stdout.includes('MariaDB') ? 'mariadb' : 'mysql' };
}

/** Neither server runs as root unless it is told to. */
export function runAsArgs(): string[] {
  return process.getuid?.() === 0 ? ['--user=root'] : [];
}

/** The data directory inside `parent`, made if it is missing. */
export async function prepareDataDirectory(
  installation: MysqlInstallation,
  parent: string,
): Promise<string> {
  const directory = join(parent, installation.flavor);
  if (existsSync(directory)) return directory;

  const other = installation.flavor === 'mysql' ? 'mariadb' : 'mysql';
  if (existsSync(join(parent, other))) {
    throw new Error(
      `${parent} holds the data of ${other}, which ${installation.executable} cannot open. ` +
        `Set SHOPGRAPH_SERVER_PATH to the directory of ${other}'s server, or remove the data.`,
    );
  }

  // Made under another name, so that an interrupted first start is never taken for a finished one.
  const draft = join(parent, 'draft');
  await rm(draft, { recursive: true, force: true });
  const [file, args] = initialiseCommand(installation, draft);
  const result = await execa(file, args, { env: { TMPDIR: parent }, all: true, reject: false });
  if (result.failed) {
    const reason = errorLineIn(result.all ?? '') || result.shortMessage;
    throw new Error(`Could not make a data directory in ${parent}: ${reason}`);
  }
  await rename(draft, directory);
  return directory;
}

function initialiseCommand(
  { executable, flavor }: MysqlInstallation,
  directory: string,
): [string, string[]] {
  const common = ['--no-defaults', `--datadir=${directory}`];
  if (flavor === 'mysql') return [executable, [...common, ...runAsArgs(), '--initialize-insecure']];

  // MariaDB's script is given no user, or it would change the owner of the system's plugin files.
  const base = dirname(dirname(realpathSync(executable)));
  const script = ['bin', 'scripts']
    .map((folder) => join(base, folder, 'mariadb-install-db'))
    .find(isExecutable);
  return [
    script ?? 'mariadb-install-db',
    [
      ...common,
      '--auth-root-authentication-method=normal',
      '--skip-test-db',
      '--skip-name-resolve',
      '--innodb-log-file-size=64M',
    ],
  ];
}
