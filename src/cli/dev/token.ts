import { Command } from 'commander';
import { examples } from '../usage.ts';

const LIFETIME = '30 days';

interface TokenOptions {
  readonly sub: string;
  readonly scope?: string[];
  readonly shop?: string[];
}

export function tokenCommand(): Command {
  return new Command('token')
    .summary('print a JWT for trying out "dev" as a customer or an owner')
    .description(
      `Print a JWT that "dev" in this directory accepts for ${LIFETIME}, and "serve" never does.`,
    )
    .requiredOption('--sub <id>', "the viewer's id")
    .option('--scope <scopes...>', 'its scopes')
    .option('--shop <ids...>', 'the shops that it owns, which adds the scope shops:own')
    .addHelpText('after', examples('token --sub ana', 'token --sub bo --shop 7 12'))
    .action(async ({ sub, scope = [], shop }: TokenOptions) => {
      const { SignJWT } = await import('jose');
      const { devKeyOf, readState } = await import('./state.ts');
      const state = await readState();
      if (!state) throw new Error('Start "shopgraph dev" in this directory first.');
      const scopes = shop ? [...scope, 'shops:own'] : scope;
      const jwt = new SignJWT({ sub, scope: scopes.join(' '), shop_ids: shop })
        .setProtectedHeader({ alg: 'HS256' })
        .setExpirationTime(LIFETIME);
      console.log(await jwt.sign(devKeyOf(state)));
    });
}
