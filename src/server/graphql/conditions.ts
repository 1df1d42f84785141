/**
 * graphql-jit gets `@skip` and `@include` wrong where fields merge or a fragment is spread twice.
 * So it never sees them: an operation is compiled once for each way that its conditions fall.
 */
import {
  type ASTNode,
  type DocumentNode,
  GraphQLIncludeDirective,
  GraphQLSkipDirective,
  getDirectiveValues,
  isSelectionNode,
  Kind,
  visit,
} from 'graphql';
import type { Variables } from '../limits/cost.ts';

/** The variables that directives use. `@skip` and `@include` are the only ones in an operation. */
export function conditionVariables(document: DocumentNode): string[] {
  const names = new Set<string>();
  visit(document, {
    Directive(directive) {
      for (const { value } of directive.arguments ?? []) {
        if (value.kind === Kind.VARIABLE) names.add(value.name.value);
      }
    },
  });
  return [...names];
}

/** The document without what the variables leave out, and without the directives. */
export function settleConditions(document: DocumentNode, variables: Variables): DocumentNode {
  return visit(document, {
    enter(node: ASTNode) {
      if (!isSelectionNode(node) || !node.directives?.length) return undefined;
      const skip = getDirectiveValues(GraphQLSkipDirective, node, variables);
      const include = getDirectiveValues(GraphQLIncludeDirective, node, variables);
      return skip?.if === true || include?.if === false ? null : { ...node, directives: [] };
    },
  });
}
