import {
  type DocumentNode,
  type ExecutableDefinitionNode,
  type FragmentDefinitionNode,
  isExecutableDefinitionNode,
  Kind,
  type SelectionSetNode,
} from 'graphql';

export type Fragments = ReadonlyMap<string, FragmentDefinitionNode>;

/** If two fragments have the same name the last one counts, as in graphql-js. */
export function fragmentsOf(document: DocumentNode): Fragments {
  return new Map(
    document.definitions
      .filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION)
      .map((fragment) => [fragment.name.value, fragment]),
  );
}

/** The operations, and the unused fragments, which validation has to work through too. */
export function rootsOf(document: DocumentNode, fragments: Fragments): SelectionSetNode[] {
  const definitions = document.definitions.filter(isExecutableDefinitionNode);
  const spread = new Set<ExecutableDefinitionNode | undefined>();
  const search = ({ selections }: SelectionSetNode): void => {
    for (const selection of selections) {
      if (selection.kind === Kind.FRAGMENT_SPREAD) spread.add(fragments.get(selection.name.value));
      else if (selection.selectionSet) search(selection.selectionSet);
    }
  };
  for (const { selectionSet } of definitions) search(selectionSet);
  return definitions.filter((node) => !spread.has(node)).map((node) => node.selectionSet);
}
