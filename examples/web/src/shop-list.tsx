/**
 * Each page is a live query that starts at the last cursor of the page before it. When a shop moves,
 * that cursor changes and the next page follows, so the list neither skips nor repeats a shop.
 */
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { formatCount } from './format.ts';
import type { Search } from './search.ts';
import { ShopCard } from './shop-card.tsx';
import { explain, Failure, Loading } from './status.tsx';
import { OrderMenu, RadiusMenu } from './toolbar.tsx';
import { useScrollMemory } from './use-scroll-memory.ts';
import { type Page, useShops } from './use-shops.ts';

const PAGE_SIZE = 100;
/** A connection may have only so many subscriptions. */
const MAX_SHOPS = 5000;

interface PageProps {
  search: Search;
  openId: string | undefined;
  /** The shops of earlier pages. For a moment after it moves, a shop may be in two. */
  above: ReadonlySet<string>;
}

function Cards({ page, above, ...rest }: PageProps & { page: Page }): ReactElement {
  const shops = page.data?.shops;
  if (!shops)
    return <li>{page.error ? <Failure message={explain(page.error)} /> : <Loading />}</li>;

  const nodes = shops.nodes.filter(({ id }) => !above.has(id));
  const shown = new Set([...above, ...nodes.map(({ id }) => id)]);
  // The first page loads only for a new search, where the old cursor means nothing.
  const outdated = page.loading && above.size === 0;
  const after = shops.pageInfo.hasNextPage && !outdated && shops.pageInfo.endCursor;
  // The server ends a list of best matches early.
  const cut = after ? shown.size >= MAX_SHOPS : !page.loading && shown.size < shops.totalCount;
  return (
    <>
      {nodes.map((shop) => (
        <ShopCard
          key={shop.id}
          shop={shop}
          center={rest.search.center}
          open={shop.id === rest.openId}
        />
      ))}
      {after && !cut && <NextPage {...rest} above={shown} after={after} />}
      {cut && <li className="note">Narrow the search to see more.</li>}
    </>
  );
}

/** Starts once the list is scrolled near it, or past it. */
function NextPage({ after, ...rest }: PageProps & { after: string }): ReactElement {
  const marker = useRef<HTMLLIElement>(null);
  const [reached, setReached] = useState(false);
  const page = useShops(reached ? rest.search : undefined, { first: PAGE_SIZE, after });

  useEffect(() => {
    if (reached || !marker.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => setReached(entries.some((entry) => entry.isIntersecting)),
      { root: marker.current.closest('section'), rootMargin: '1000000px 0px 400px' },
    );
    observer.observe(marker.current);
    return () => observer.disconnect();
  }, [reached]);

  if (reached) return <Cards {...rest} page={page} />;
  return (
    <li ref={marker}>
      <Loading />
    </li>
  );
}

interface ShopListProps extends Omit<PageProps, 'above'> {
  firstPage: Page;
}

export function ShopList({ firstPage, search, openId }: ShopListProps): ReactElement {
  const { totalCount: count, isPartialMatch } = firstPage.data?.shops ?? {};
  const list = useScrollMemory(JSON.stringify(search));
  return (
    <section ref={list} className="list" aria-label="Shops" tabIndex={-1}>
      <header>
        <h2 aria-live="polite">{count === undefined ? 'Shops' : formatCount(count, 'shop')}</h2>
        {search.center && <RadiusMenu {...search} />}
        <OrderMenu {...search} />
      </header>
      {count === 0 && <p className="note">Nothing matches. Try other words, or fewer filters.</p>}
      {isPartialMatch && count !== 0 && (
        <p className="note">No shop has all of these words. These have some of them.</p>
      )}
      <ul aria-busy={firstPage.loading}>
        <Cards page={firstPage} search={search} openId={openId} above={new Set()} />
      </ul>
    </section>
  );
}
