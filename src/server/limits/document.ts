/**
 * The limits on a document's text. They are checked before Apollo sees it, because graphql-js parses
 * by recursion and validates in quadratic time. Each check bounds the time that the next one takes.
 */
import {
  type DefinitionNode,
  type DocumentNode,
  GraphQLError,
  type GraphQLSchema,
  Lexer,
  NoFragmentCyclesRule,
  parse,
  SingleFieldSubscriptionsRule,
  Source,
  TokenKind,
  validate,
} from 'graphql';
import type { Limits } from '../settings/settings.ts';
import { exceeded, type LimitName } from './exceeded.ts';
import { mergeCost } from './merge-cost.ts';
import { measureShape } from './shape.ts';

/** Why the document is refused, if it is. A syntax error is left for Apollo to report. */
export function checkDocument(
  schema: GraphQLSchema,
  source: string,
  limits: Limits,
): GraphQLError | undefined {
  const { tokens, lines, nesting } = scan(source);
  const refusal =
    over('MAX_TOKENS', limits.tokens, tokens, 'tokens') ??
    // To locate each error, graphql-js counts the lines before it.
    over('MAX_TOKENS', limits.tokens, lines, 'lines') ??
    over('MAX_DEPTH', limits.depth, nesting, 'levels of nesting');
  if (refusal) return refusal;

  const document = parseIfWellFormed(source);
  if (!document) return undefined;
  const [cycle] = validate(schema, document, [NoFragmentCyclesRule]);
  if (cycle) return invalid(cycle.message, cycle);

  const { depth, aliases, fields } = measureShape(document);
  return (
    over('MAX_DEPTH', limits.depth, depth, 'levels of nesting') ??
    over('MAX_ALIASES', limits.aliases, aliases, 'aliases') ??
    over('MAX_FIELDS', limits.fields, fields, 'fields once its fragments are expanded') ??
    over(
      'MAX_MERGE_COST',
      limits.mergeCost,
      mergeCost(document),
      'steps to merge repeated fields',
    ) ??
    checkSubscriptions(schema, document)
  );
}

/** graphql-js throws, instead of reporting, when it cannot tell a subscription's root field. */
function checkSubscriptions(
  schema: GraphQLSchema,
  document: DocumentNode,
): GraphQLError | undefined {
  const isSubscription = (node: DefinitionNode): boolean =>
    'operation' in node && node.operation === 'subscription';
  if (!document.definitions.some(isSubscription)) return undefined;
  try {
    validate(schema, document, [SingleFieldSubscriptionsRule]);
    return undefined;
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
    return invalid("A subscription's root field cannot depend on @skip or @include.", error);
  }
}

function invalid(message: string, { nodes }: GraphQLError): GraphQLError {
  return new GraphQLError(message, { nodes, extensions: { code: 'GRAPHQL_VALIDATION_FAILED' } });
}

function over(
  name: LimitName,
  max: number,
  actual: number,
  what: string,
): GraphQLError | undefined {
  if (actual <= max) return undefined;
  return exceeded(`The document has ${actual} ${what}`, { name, max, actual });
}

/** Reads as far as the parser could: to the end, or to the first character that is not GraphQL. */
function scan(source: string): { tokens: number; lines: number; nesting: number } {
  const lexer = new Lexer(new Source(source));
  let tokens = 0;
  let level = 0;
  let nesting = 0;
  try {
    for (let { kind } = lexer.advance(); kind !== TokenKind.EOF; { kind } = lexer.advance()) {
      tokens++;
      if (kind === TokenKind.BRACE_L || kind === TokenKind.BRACKET_L) level++;
      else if (kind === TokenKind.BRACE_R || kind === TokenKind.BRACKET_R) level--;
      nesting = Math.max(nesting, level);
    }
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
  }
  return { tokens, lines: lexer.line, nesting };
}

function parseIfWellFormed(source: string): DocumentNode | undefined {
  try {
    return parse(source);
  } catch (error) {
    if (error instanceof GraphQLError) return undefined;
    throw error;
  }
}
