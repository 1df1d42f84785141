import { relative } from 'node:path';
import { freePort } from '../../local-stack/index.ts';
import { dashboardLink } from '../../server/dashboard/index.ts';
import type { DevState } from './state.ts';

const usualSecondPort = 4001;
const query = '{ shop(id: 1) { name score type { name } } }';

/** What `dev` prints once it serves. Each command in it can be pasted into a shell. */
export async function welcome(
  origin: string,
  state: DevState,
  token: string | undefined,
  config: string | undefined,
): Promise<string> {
  const { databaseUrl, redisUrl } = state;
  const cli = shellWord(relative('.', process.argv[1] ?? ''));
  const secondPort = await freePort(usualSecondPort);
  return `
shopgraph is ready. Ctrl-C stops it; the data stays in .data/.

  GraphQL    ${origin}/graphql
  Dashboard  ${token ? dashboardLink(origin, token) : `${origin}/dashboard`}
  Token      ${token ?? 'yours, from ADMIN_TOKEN'}

Try a query:

  curl ${origin}/graphql -H 'content-type: application/json' -d '${JSON.stringify({ query })}'

Start a second instance:

  DATABASE_URL=${databaseUrl} REDIS_URL=${redisUrl} ADMIN_TOKEN=${token ? shellWord(token) : '"$ADMIN_TOKEN"'} PORT=${secondPort} node ${cli} serve${config ? ` --config ${shellWord(config)}` : ''}
`;
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
