import { type DocumentNode, type FieldNode, Kind, type SelectionSetNode } from 'graphql';
import { fragmentsOf, rootsOf } from './fragments.ts';

/** One place in the response, and how many fields of the document end up there. */
interface Place {
  fields: number;
  argumentChars: number;
  readonly children: Map<string, Place>;
}

/**
 * How much work validation has in checking that repeated fields agree. It compares every pair of
 * fields that share a place in the response, prints the arguments of both, and does it all again
 * for each inline fragment around them.
 *
 * This expands fragments, so the number of fields must have been checked.
 */
export function mergeCost(document: DocumentNode): number {
  const fragments = fragmentsOf(document);
  let cost = 0;

  function add(parent: Place, { selections }: SelectionSetNode, passes: number): void {
    for (const selection of selections) {
      if (selection.kind === Kind.INLINE_FRAGMENT) {
        add(parent, selection.selectionSet, passes + 1);
      } else if (selection.kind === Kind.FRAGMENT_SPREAD) {
        const fragment = fragments.get(selection.name.value);
        if (fragment) add(parent, fragment.selectionSet, passes);
      } else {
        addField(parent, selection, passes);
      }
    }
  }

  function addField(parent: Place, field: FieldNode, passes: number): void {
    const key = (field.alias ?? field.name).value;
    const place = parent.children.get(key) ?? emptyPlace();
    parent.children.set(key, place);
    const chars = argumentChars(field);
    cost += passes * (place.fields * (1 + chars) + place.argumentChars);
    place.fields++;
    place.argumentChars += chars;
    if (field.selectionSet) add(place, field.selectionSet, passes);
  }

  for (const root of rootsOf(document, fragments)) add(emptyPlace(), root, 1);
  return cost;
}

function emptyPlace(): Place {
  return { fields: 0, argumentChars: 0, children: new Map() };
}

function argumentChars({ arguments: args }: FieldNode): number {
  return (args?.at(-1)?.loc?.end ?? 0) - (args?.at(0)?.loc?.start ?? 0);
}
