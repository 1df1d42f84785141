import { useQuery } from '@apollo/client/react';
import { type ReactElement, useState } from 'react';
import { EditForm } from './edit-form.tsx';
import { Failure } from './failure.tsx';
import { joinParts } from './format.ts';
import type { ShopQuery } from './generated/graphql.ts';
import { graphql } from './generated/index.ts';
import { Provenance } from './provenance.tsx';
import { Monogram, Rating } from './shop-card.tsx';
import { linkTo } from './view.ts';

const SHOP = graphql(`
  query Shop($id: ID!) {
    shop(id: $id) {
      ...ShopCard
      ...EditableShop
      location {
        latitude
        longitude
      }
      vouchers {
        id
        title
        subtitle
        rules
        price
        value
      }
    }
  }
`);

type Shop = NonNullable<ShopQuery['shop']>;

function Facts({ shop }: { shop: Shop }): ReactElement {
  const facts = {
    Address: shop.address,
    Open: shop.openHours,
    'Average price': shop.avgPrice,
    Updated: `${new Date(shop.updatedAt).toLocaleDateString()}, version ${shop.version}`,
  };
  return (
    <dl>
      {Object.entries(facts).map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value ?? '–'}</dd>
        </div>
      ))}
    </dl>
  );
}

function Vouchers({ vouchers }: Pick<Shop, 'vouchers'>): ReactElement {
  return (
    <section aria-label="Vouchers">
      <h3>Vouchers</h3>
      {!vouchers && <p className="note">They could not be loaded.</p>}
      {vouchers?.length === 0 && <p className="note">None at the moment.</p>}
      <ul>
        {vouchers?.map((voucher) => (
          <li key={voucher.id} className="voucher">
            <div>
              <h4>{voucher.title}</h4>
              <p>{joinParts(voucher.subtitle, voucher.rules)}</p>
            </div>
            <p className="deal">
              <b>{voucher.price}</b> worth {voucher.value}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Details({ shop }: { shop: Shop }): ReactElement {
  const [editing, setEditing] = useState(false);
  const near = shop.location && `${shop.location.latitude}, ${shop.location.longitude}`;
  return (
    <>
      <Monogram shop={shop} />
      <h2>{shop.name}</h2>
      <p>{joinParts(shop.type?.name, shop.area)}</p>
      <Rating shop={shop} />
      {editing ? (
        <EditForm shop={shop} close={() => setEditing(false)} />
      ) : (
        <>
          <Facts shop={shop} />
          <p className="actions">
            <button type="button" className="primary" onClick={() => setEditing(true)}>
              Edit
            </button>
            {near && (
              <a className="button" href={linkTo({ near, name: '', order: '' })}>
                Shops near here
              </a>
            )}
          </p>
          <Vouchers vouchers={shop.vouchers} />
        </>
      )}
    </>
  );
}

export function ShopPage({ id }: { id: string }): ReactElement {
  // `all` keeps the shop when only its vouchers failed.
  const { data, error } = useQuery(SHOP, { variables: { id }, errorPolicy: 'all' });
  return (
    <article className="shop" aria-label="Shop">
      <header>
        <a href={linkTo({ shop: '' })}>← Back to the list</a>
        {data?.shop && <Provenance operation="Shop" />}
      </header>
      {data?.shop && <Details shop={data.shop} />}
      {error && <Failure error={error} />}
      {!error && data?.shop === null && <p className="note">There is no such shop.</p>}
    </article>
  );
}
