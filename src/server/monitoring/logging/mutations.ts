/** The audit log: one line for each mutation, whether it was done or refused. */
import { GraphQLError, type GraphQLFieldResolver, type GraphQLSchema } from 'graphql';
import { parseId } from '../../../catalog/index.ts';
import type { RunContext } from '../../graphql/run.ts';
import { isCaller } from '../../graphql/tokens.ts';
import type { Logger } from './logger.ts';

/** What the catalog's mutations have. Those of an extension may have anything. */
type Loose = Readonly<Record<string, unknown>>;

type Resolve = GraphQLFieldResolver<unknown, RunContext, Loose>;

export function logMutations(schema: GraphQLSchema, logger: Logger): void {
  for (const field of Object.values(schema.getMutationType()?.getFields() ?? {})) {
    if (field.resolve) field.resolve = logged(field.name, field.resolve, logger);
  }
}

function logged(mutation: string, resolve: Resolve, logger: Logger): Resolve {
  return async (source, args, context, info) => {
    const { id: reqId, token, timedOut } = context.run;
    const log = (outcome: string, payload: Loose = {}): void => {
      const caller = isCaller(token) ? token.name : 'anonymous';
      const ids = idsOf(args, payload);
      const shopId = parseId(String(args.shopId ?? Object(args.input).shopId));
      logger.info({ reqId, caller, mutation, ids, shopId, outcome }, 'Mutation');
    };
    try {
      const payload = await resolve(source, args, context, info);
      log(Object(payload).userErrors?.[0]?.code ?? 'OK', Object(payload));
      return payload;
    } catch (error) {
      log(timedOut ? 'NOT_STARTED' : codeOf(error));
      throw error;
    }
  };
}

/** Only numbers, so that no text of a client's reaches the log. */
function idsOf(args: Loose, { shop, shops, shopType, voucher }: Loose): number[] {
  const saved = [shops ?? shop ?? shopType ?? voucher].flat().map((row) => Object(row).id);
  return [args.id ?? args.ids ?? saved].flat().flatMap((id) => parseId(String(id)) ?? []);
}

function codeOf(error: unknown): string {
  if (!(error instanceof GraphQLError)) return 'INTERNAL_SERVER_ERROR';
  return error.extensions.commitUnknown ? 'COMMIT_UNKNOWN' : String(error.extensions.code);
}
