/**
 * Rewrites a query for graphql-jit: it expands fragments, merges repeated fields, applies `@skip`
 * and `@include`, and gathers plain fields into slices. graphql-jit gets those directives wrong
 * where fields merge, so a query is compiled once for each combination of their values.
 */
import {
  type DocumentNode,
  type FieldNode,
  type GraphQLCompositeType,
  GraphQLIncludeDirective,
  type GraphQLObjectType,
  type GraphQLSchema,
  GraphQLSkipDirective,
  getDirectiveValues,
  getNamedType,
  type InlineFragmentNode,
  isCompositeType,
  isObjectType,
  Kind,
  type OperationDefinitionNode,
  type SelectionNode,
  type SelectionSetNode,
  visit,
} from 'graphql';
import { fragmentApplies, type Variables } from '../limits/cost.ts';
import { fragmentsOf } from '../limits/fragments.ts';
import type { MergedFieldNode } from '../limits/long-lists.ts';
import { type SliceField, sliceFieldOf, sliceNode } from './slices.ts';

/** The fields of a selection that have the same key in the response. */
type Group = [FieldNode, ...FieldNode[]];
type Parent = Pick<FieldNode, 'selectionSet'>;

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

/**
 * Also counts the fields, those below a union or an interface once for each of its types. That count
 * can be exponential in the depth, so this gives up and returns undefined past `maxFields`.
 */
export function flatten(
  schema: GraphQLSchema,
  document: DocumentNode,
  query: OperationDefinitionNode,
  variables: Variables,
  maxFields: number,
): { document: DocumentNode; fields: number } | undefined {
  const fragments = fragmentsOf(document);
  const root = schema.getQueryType() as GraphQLObjectType;
  let fields = 0;

  /** The specification's CollectFields. */
  function collect(type: GraphQLObjectType, parents: readonly Parent[]): Map<string, Group> {
    const groups = new Map<string, Group>();
    const visited = new Set<object>();
    const add = (node: SelectionNode): void => {
      if (getDirectiveValues(GraphQLSkipDirective, node, variables)?.if === true) return;
      if (getDirectiveValues(GraphQLIncludeDirective, node, variables)?.if === false) return;
      if (node.kind === Kind.FIELD) {
        const key = (node.alias ?? node.name).value;
        if (++fields <= maxFields) groups.set(key, [...(groups.get(key) ?? []), node] as Group);
        return;
      }
      const fragment = node.kind === Kind.INLINE_FRAGMENT ? node : fragments.get(node.name.value);
      if (!fragment || visited.has(fragment)) return;
      visited.add(fragment);
      if (fragmentApplies(schema, fragment.typeCondition, type)) {
        fragment.selectionSet.selections.forEach(add);
      }
    };
    for (const { selectionSet } of parents) selectionSet?.selections.forEach(add);
    return groups;
  }

  /** A union or an interface gets one inline fragment for each of its types. */
  function select(type: GraphQLCompositeType, parents: readonly Parent[]): SelectionSetNode {
    const selections = isObjectType(type)
      ? fieldsOf(type, parents)
      : schema.getPossibleTypes(type).map(
          (each): InlineFragmentNode => ({
            kind: Kind.INLINE_FRAGMENT,
            typeCondition: { kind: Kind.NAMED_TYPE, name: { kind: Kind.NAME, value: each.name } },
            selectionSet: select(each, parents),
          }),
        );
    return { kind: Kind.SELECTION_SET, selections };
  }

  function fieldsOf(type: GraphQLObjectType, parents: readonly Parent[]): FieldNode[] {
    const nodes: FieldNode[] = [];
    let slice: SliceField[] | undefined;
    for (const [key, group] of collect(type, parents)) {
      const plain = type === root ? undefined : sliceFieldOf(type, key, group[0].name.value);
      if (!plain) {
        slice = undefined;
        nodes.push(merge(type, group));
      } else if (slice) {
        slice.push(plain);
      } else {
        slice = [plain];
        nodes.push(sliceNode(key, slice));
      }
    }
    return nodes;
  }

  function merge(parent: GraphQLObjectType, group: Group): MergedFieldNode {
    const type = getNamedType(parent.getFields()[group[0].name.value]?.type);
    const selectionSet = isCompositeType(type) ? select(type, group) : undefined;
    return { ...group[0], directives: [], selectionSet, mergedFrom: group };
  }

  const flat = { ...query, selectionSet: select(root, [query]) };
  if (fields > maxFields) return undefined;
  // The fragments stay, because `long-lists.ts` works out costs from the original fields.
  return { document: { kind: Kind.DOCUMENT, definitions: [flat, ...fragments.values()] }, fields };
}
