import { useReactiveVar } from '@apollo/client/react';
import { type ReactElement, useEffect, useRef } from 'react';
import { PhoneLinks, WebsiteLink } from './contacts.tsx';
import { draftsVar, setDraft } from './edit/drafts.ts';
import { EditForm } from './edit/form.tsx';
import { joinParts } from './format.ts';
import type { ShopSubscription } from './generated/graphql.ts';
import { graphql } from './generated/index.ts';
import { Icon } from './icon.tsx';
import type { Live } from './live.ts';
import { around } from './search.ts';
import { Figures, Monogram } from './shop-card.tsx';
import { explain, Failure, Loading } from './status.tsx';
import { goTo } from './view.ts';

export const SHOP = graphql(`
  subscription Shop($id: ID!) {
    shop(id: $id) {
      ...ShopCard
      ...EditableShop
      updatedAt
      tags
      hours { day }
      vouchers { id title subtitle rules price value }
    }
  }
`);

type Shop = NonNullable<ShopSubscription['shop']>;

const HOURS_NOT_UNDERSTOOD =
  'These hours are not understood, so “Open now” leaves the shop out. Try “Mo-Fr 09:00-17:00”.';

function Facts({ shop }: { shop: Shop }): ReactElement {
  const facts = {
    Address: joinParts(shop.address, shop.city),
    Hours: shop.openHours && (
      <>
        {shop.openHours}
        {!shop.hours && <small>{HOURS_NOT_UNDERSTOOD}</small>}
      </>
    ),
    Phone: shop.phone && <PhoneLinks phone={shop.phone} />,
    Website: shop.website && <WebsiteLink website={shop.website} />,
    Tags: joinParts(...shop.tags),
    'Average price': shop.avgPrice,
    Updated: `${new Date(shop.updatedAt).toLocaleDateString()}, version ${shop.version}`,
  };
  return (
    <dl>
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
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

function Heading({ shop }: { shop: Shop }): ReactElement {
  return (
    <header>
      <Monogram shop={shop} />
      <div>
        <h2>{shop.name}</h2>
        <p>{joinParts(shop.type?.name, shop.area)}</p>
        <Figures shop={shop} />
      </div>
    </header>
  );
}

function Details({ shop }: { shop: Shop }): ReactElement {
  const { location } = shop;
  return (
    <>
      <p className="actions">
        {location && (
          <button type="button" onClick={() => goTo({ ...around(location), name: '' })}>
            <Icon name="near" /> Shops near here
          </button>
        )}
        <button type="button" onClick={() => setDraft(shop.id, { shop, edits: {} })}>
          Edit
        </button>
      </p>
      <Facts shop={shop} />
      <Vouchers vouchers={shop.vouchers} />
    </>
  );
}

export function ShopPage({
  id,
  data,
  error,
  loading,
}: { id: string } & Live<ShopSubscription>): ReactElement {
  const page = useRef<HTMLElement>(null);
  const draft = useReactiveVar(draftsVar)[(!loading && data?.shop?.id) || id];
  // Null means that there is no such shop, unless an error explains it.
  const shop = loading || (error && !data?.shop) ? undefined : data?.shop;

  // The focus moves here, and back to the shop's card afterwards.
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === 'Escape' && !event.isComposing) goTo({ shop: '' });
    };
    page.current?.focus();
    addEventListener('keydown', onKey);
    return () => {
      removeEventListener('keydown', onKey);
      if (document.activeElement !== document.body) return;
      const card = document.getElementById(`card-${id}`);
      (card ?? document.querySelector<HTMLElement>('.list'))?.focus({ preventScroll: true });
    };
  }, [id]);

  return (
    <article ref={page} className="shop" aria-label="Shop" tabIndex={-1}>
      <button type="button" className="back" onClick={() => goTo({ shop: '' })}>
        <Icon name="back" /> Back to the list
      </button>
      {loading && <Loading />}
      {error && <Failure message={explain(error)} />}
      {shop && <Heading shop={shop} />}
      {draft ? <EditForm stored={draft} live={shop} /> : shop && <Details shop={shop} />}
      {!draft && shop === null && <p className="note">There is no such shop.</p>}
    </article>
  );
}
