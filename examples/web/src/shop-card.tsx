import type { CSSProperties, ReactElement } from 'react';
import { formatCount, formatDistance, joinParts } from './format.ts';
import type { ShopCardFragment } from './generated/graphql.ts';
import { graphql } from './generated/index.ts';
import { linkTo } from './view.ts';

graphql(`
  fragment ShopCard on Shop {
    id
    name
    area
    score
    commentCount
    avgPrice
    featured
    type {
      id
      name
    }
  }
`);

const graphemes = new Intl.Segmenter();

/** The name's first letter, on a colour that shops of one type share. */
export function Monogram({ shop }: { shop: ShopCardFragment }): ReactElement {
  const style = { '--hue': (Number(shop.type?.id ?? 0) * 137.5) % 360 } as CSSProperties;
  return (
    <span className="monogram" style={style} aria-hidden>
      {graphemes.segment(shop.name).containing(0)?.segment}
    </span>
  );
}

export function Rating({ shop }: { shop: ShopCardFragment }): ReactElement {
  return (
    <span className="rating">
      {typeof shop.score === 'number' && <b>★ {shop.score.toFixed(1)}</b>}
      {formatCount(shop.commentCount, 'review')}
    </span>
  );
}

interface ShopCardProps {
  shop: ShopCardFragment;
  distanceMeters: number | undefined;
  open: boolean;
}

export function ShopCard({ shop, distanceMeters, open }: ShopCardProps): ReactElement {
  const distance = distanceMeters === undefined ? undefined : formatDistance(distanceMeters);
  return (
    <li>
      <a className="card" href={linkTo({ shop: shop.id })} aria-current={open}>
        <Monogram shop={shop} />
        <div>
          <h3>{shop.name}</h3>
          <p>{joinParts(distance, shop.type?.name, shop.area)}</p>
          <p className="figures">
            <Rating shop={shop} />
            {shop.featured && <span className="featured">Featured</span>}
            <span className="price">{shop.avgPrice}</span>
          </p>
        </div>
      </a>
    </li>
  );
}
