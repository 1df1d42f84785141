/** The audit log: one line for each mutation, whether it was done or refused. */
import { GraphQLError, type GraphQLFieldResolver, type GraphQLSchema } from 'graphql';
import { parseId } from '../../../catalog/index.ts';
import type { RunContext } from '../../graphql/run.ts';
import { isCaller } from '../../graphql/tokens.ts';
import type { Logger } from './logger.ts';

interface Args {
  readonly id?: string;
  readonly ids?: readonly string[];
  readonly input?: { readonly shopId?: string };
}

type Saved = { readonly id: number };

interface Payload {
  readonly shop?: Saved;
  readonly shops?: readonly Saved[];
  readonly shopType?: Saved;
  readonly voucher?: Saved;
  readonly userErrors?: readonly { readonly code: string }[];
}

type Resolve = GraphQLFieldResolver<unknown, RunContext, Args>;

export function logMutations(schema: GraphQLSchema, logger: Logger): void {
  for (const field of Object.values(schema.getMutationType()?.getFields() ?? {})) {
    if (field.resolve) field.resolve = logged(field.name, field.resolve, logger);
  }
}

function logged(mutation: string, resolve: Resolve, logger: Logger): Resolve {
  return async (source, args, context, info) => {
    const { id: reqId, token, timedOut } = context.run;
    const log = (outcome: string, payload: Payload = {}): void => {
      const caller = isCaller(token) ? token.name : 'anonymous';
      const ids = idsOf(args, payload);
      const shopId = parseId(args.input?.shopId ?? '');
      logger.info({ reqId, caller, mutation, ids, shopId, outcome }, 'Mutation');
    };
    try {
      const payload = (await resolve(source, args, context, info)) as Payload;
      log(payload.userErrors?.[0]?.code ?? 'OK', payload);
      return payload;
    } catch (error) {
      log(timedOut ? 'NOT_STARTED' : codeOf(error));
      throw error;
    }
  };
}

/** Only numbers, so that no text of a client's reaches the log. */
function idsOf({ id, ids }: Args, { shop, shops, shopType, voucher }: Payload): number[] {
  const given = id === undefined ? ids : [id];
  const found =
    given?.map(parseId) ?? (shops ?? [shop ?? shopType ?? voucher]).map((row) => row?.id);
  return found.filter((one) => one !== undefined);
}

function codeOf(error: unknown): string {
  if (!(error instanceof GraphQLError)) return 'INTERNAL_SERVER_ERROR';
  return error.extensions.commitUnknown ? 'COMMIT_UNKNOWN' : String(error.extensions.code);
}
