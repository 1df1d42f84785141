import { type DocumentNode, Kind, type SelectionNode, type SelectionSetNode } from 'graphql';
import { fragmentsOf, rootsOf } from './fragments.ts';

export interface Shape {
  readonly depth: number;
  readonly aliases: number;
  readonly fields: number;
}

const NOTHING: Shape = { depth: 0, aliases: 0, fields: 0 };
const ONE_FIELD: Shape = { depth: 1, aliases: 0, fields: 1 };

/**
 * The shape that a document without cycles would have with its fragments written out. Each
 * fragment is measured once, so fragments that double take linear time and give an exact figure.
 */
export function measureShape(document: DocumentNode): Shape {
  const fragments = fragmentsOf(document);
  const measured = new Map<SelectionSetNode, Shape>();

  function ofSet(set: SelectionSetNode): Shape {
    const shape = measured.get(set) ?? set.selections.map(ofSelection).reduce(beside);
    measured.set(set, shape);
    return shape;
  }

  function ofSelection(selection: SelectionNode): Shape {
    if (selection.kind === Kind.INLINE_FRAGMENT) return ofSet(selection.selectionSet);
    if (selection.kind === Kind.FRAGMENT_SPREAD) {
      const fragment = fragments.get(selection.name.value);
      // An unknown fragment must count for something, or it could be doubled for free.
      return fragment ? ofSet(fragment.selectionSet) : ONE_FIELD;
    }
    const inner = selection.selectionSet ? ofSet(selection.selectionSet) : NOTHING;
    return {
      depth: inner.depth + 1,
      aliases: inner.aliases + (selection.alias ? 1 : 0),
      fields: inner.fields + 1,
    };
  }

  return rootsOf(document, fragments).map(ofSet).reduce(beside, NOTHING);
}

function beside(a: Shape, b: Shape): Shape {
  return {
    depth: Math.max(a.depth, b.depth),
    aliases: a.aliases + b.aliases,
    fields: a.fields + b.fields,
  };
}
