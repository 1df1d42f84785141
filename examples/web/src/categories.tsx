import { useQuery } from '@apollo/client/react';
import type { ReactElement } from 'react';
import { graphql } from './generated/index.ts';
import { linkTo, type View } from './view.ts';

const CATEGORIES = graphql(`
  query Categories {
    shopTypes {
      id
      name
    }
  }
`);

export function Categories({ view }: { view: View }): ReactElement {
  const { data } = useQuery(CATEGORIES);
  return (
    <nav aria-label="Categories">
      {[{ id: '', name: 'All shops' }, ...(data?.shopTypes ?? [])].map(({ id, name }) => (
        <a key={id} href={linkTo({ type: id })} aria-current={id === (view.type ?? '')}>
          {name}
        </a>
      ))}
    </nav>
  );
}
