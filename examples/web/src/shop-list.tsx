import type { ErrorLike } from '@apollo/client';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { Failure } from './failure.tsx';
import { formatCount } from './format.ts';
import { Provenance } from './provenance.tsx';
import { type Search, searchOf } from './search.ts';
import { ShopCard } from './shop-card.tsx';
import { useShops } from './use-shops.ts';
import type { View } from './view.ts';

/** Loads one page when it comes near the screen. Give each page's its own `key`. */
function NextPage({ load }: { load: () => Promise<unknown> }): ReactElement {
  const marker = useRef<HTMLParagraphElement>(null);
  const [loadOnce] = useState(() => load);
  const [error, setError] = useState<ErrorLike>();

  useEffect(() => {
    if (error || !marker.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        loadOnce().catch(setError);
      },
      { rootMargin: '300px' },
    );
    observer.observe(marker.current);
    return () => observer.disconnect();
  }, [loadOnce, error]);

  if (error) return <Failure error={error} retry={() => setError(undefined)} />;
  return (
    <p ref={marker} className="note">
      Loading more…
    </p>
  );
}

function Results({ search, openId }: { search: Search; openId?: string }): ReactElement {
  const { operation, totalCount, edges, error, loadMore } = useShops(search);
  if (error) return <Failure error={error} />;
  if (totalCount === undefined) return <p className="note">Loading…</p>;
  return (
    <section aria-label="Shops">
      <header className="results">
        <h2>{formatCount(totalCount, 'shop')}</h2>
        <Provenance operation={operation} />
      </header>
      {totalCount === 0 && <p className="note">Try another name, category or place.</p>}
      <ul className="cards">
        {edges.map(({ node, distanceMeters }) => (
          <ShopCard
            key={node.id}
            shop={node}
            distanceMeters={distanceMeters}
            open={node.id === openId}
          />
        ))}
      </ul>
      {loadMore && <NextPage key={edges.length} load={loadMore} />}
    </section>
  );
}

export function ShopList({ view }: { view: View }): ReactElement {
  const search = searchOf(view);
  return <Results key={JSON.stringify(search)} search={search} openId={view.shop} />;
}
