/**
 * Rewrites a query for graphql-jit: fragments are written out, repeated fields merged, `@skip` and
 * `@include` settled, and plain fields gathered into slices. graphql-jit gets those directives
 * wrong where fields merge, so a query is compiled once for each way that its conditions fall.
 */
import {
  type DocumentNode,
  type FieldNode,
  GraphQLIncludeDirective,
  type GraphQLObjectType,
  type GraphQLSchema,
  GraphQLSkipDirective,
  getDirectiveValues,
  getNamedType,
  isObjectType,
  Kind,
  type OperationDefinitionNode,
  type SelectionNode,
  type SelectionSetNode,
  visit,
} from 'graphql';
import type { Variables } from '../limits/cost.ts';
import { fragmentsOf } from '../limits/fragments.ts';
import type { MergedFieldNode } from '../limits/long-lists.ts';
import { type Column, columnOf, sliceNode } from './slices.ts';

type Group = [FieldNode, ...FieldNode[]];

/** The variables that directives use. `@skip` and `@include` are the only ones in an operation. */
export function conditionVariables(document: DocumentNode): string[] {
  const names = new Set<string>();
  visit(document, {
    Directive(directive): void {
      for (const { value } of directive.arguments ?? []) {
        if (value.kind === Kind.VARIABLE) names.add(value.name.value);
      }
    },
  });
  return [...names];
}

export function flatten(
  schema: GraphQLSchema,
  document: DocumentNode,
  query: OperationDefinitionNode,
  variables: Variables,
): DocumentNode {
  const fragments = fragmentsOf(document);
  const root = schema.getQueryType() as GraphQLObjectType;

  /** The specification's CollectFields. With no interfaces or unions, every fragment applies. */
  function collect(sets: readonly (SelectionSetNode | undefined)[]): Map<string, Group> {
    const groups = new Map<string, Group>();
    const spread = new Set<string>();
    const add = (node: SelectionNode): void => {
      if (getDirectiveValues(GraphQLSkipDirective, node, variables)?.if === true) return;
      if (getDirectiveValues(GraphQLIncludeDirective, node, variables)?.if === false) return;
      if (node.kind === Kind.FIELD) {
        const key = (node.alias ?? node.name).value;
        groups.set(key, [...(groups.get(key) ?? []), node] as Group);
      } else if (node.kind === Kind.INLINE_FRAGMENT) {
        node.selectionSet.selections.forEach(add);
      } else if (!spread.has(node.name.value)) {
        spread.add(node.name.value);
        fragments.get(node.name.value)?.selectionSet.selections.forEach(add);
      }
    };
    for (const set of sets) set?.selections.forEach(add);
    return groups;
  }

  function select(type: GraphQLObjectType, from: readonly Selecting[]): SelectionSetNode {
    const selections: FieldNode[] = [];
    let slice: Column[] | undefined;
    for (const [key, group] of collect(from.map((node) => node.selectionSet))) {
      const column = type === root ? undefined : columnOf(type, key, group[0].name.value);
      if (!column) {
        slice = undefined;
        selections.push(merge(type, group));
      } else if (slice) {
        slice.push(column);
      } else {
        slice = [column];
        selections.push(sliceNode(key, slice));
      }
    }
    return { kind: Kind.SELECTION_SET, selections };
  }

  function merge(parent: GraphQLObjectType, group: Group): MergedFieldNode {
    const type = getNamedType(parent.getFields()[group[0].name.value]?.type);
    const selectionSet = isObjectType(type) ? select(type, group) : undefined;
    return { ...group[0], directives: [], selectionSet, mergedFrom: group };
  }

  const flat = { ...query, selectionSet: select(root, [query]) };
  return { kind: Kind.DOCUMENT, definitions: [flat, ...fragments.values()] };
}

type Selecting = Pick<FieldNode, 'selectionSet'>;
