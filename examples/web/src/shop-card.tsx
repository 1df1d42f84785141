import type { CSSProperties, ReactElement } from 'react';
import { formatCount, formatDistance, joinParts } from './format.ts';
import type { PointInput, ShopCardFragment } from './generated/graphql.ts';
import { graphql } from './generated/index.ts';
import { toLatLng } from './map/geometry.ts';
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
    city
    isOpen
    location { latitude longitude }
    type { id name }
  }
`);

const graphemes = new Intl.Segmenter();

/** A colour that shops of one type share. */
export function hueOf({ type }: { type?: { id: string } | null }): CSSProperties {
  return { '--hue': (Number(type?.id ?? 0) * 137.5) % 360 } as CSSProperties;
}

export function Monogram({ shop }: { shop: ShopCardFragment }): ReactElement {
  return (
    <span className="monogram" style={hueOf(shop)} aria-hidden>
      {graphemes.segment(shop.name).containing(0)?.segment}
    </span>
  );
}

export function Figures({ shop }: { shop: ShopCardFragment }): ReactElement {
  return (
    <p className="figures">
      {typeof shop.score === 'number' && <b className="score">★ {shop.score.toFixed(1)}</b>}
      {formatCount(shop.commentCount, 'review')}
      {typeof shop.isOpen === 'boolean' && (
        <span data-open={shop.isOpen}>{shop.isOpen ? 'Open' : 'Closed'}</span>
      )}
      {shop.featured && <span className="featured">Featured</span>}
    </p>
  );
}

interface ShopCardProps {
  shop: ShopCardFragment;
  center: PointInput | undefined;
  open: boolean;
}

export function ShopCard({ shop, center, open }: ShopCardProps): ReactElement {
  const { id, location } = shop;
  const distance =
    center && location && formatDistance(toLatLng(center).distanceTo(toLatLng(location)));
  return (
    <li>
      <a id={`card-${id}`} className="card" href={linkTo({ shop: id })} aria-current={open}>
        <Monogram shop={shop} />
        <div>
          <h3>{shop.name}</h3>
          <p>{joinParts(distance, shop.type?.name, shop.area, shop.city)}</p>
          <Figures shop={shop} />
        </div>
        <span className="price">{shop.avgPrice}</span>
      </a>
    </li>
  );
}
