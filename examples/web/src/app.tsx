import { useReactiveVar } from '@apollo/client/react';
import { type ReactElement, useEffect, useState } from 'react';
import { FailedSaves } from './edit/failed-saves.tsx';
import { Chips } from './filters/chips.tsx';
import { Icon } from './icon.tsx';
import { useLive } from './live.ts';
import { ShopMap } from './map/shop-map.tsx';
import { searchOf } from './search.ts';
import { ShopList } from './shop-list.tsx';
import { SHOP, ShopPage } from './shop-page.tsx';
import { Status, StatusWarning } from './status.tsx';
import { ThemeSwitch } from './theme-switch.tsx';
import { SearchBox } from './toolbar.tsx';
import { useShops } from './use-shops.ts';
import { goTo, viewVar } from './view.ts';

const TYPING_PAUSE_MS = 150;
const FIRST_PAGE_SIZE = 24;

function useDebounced<Value>(value: Value, delayMs: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}

export function App(): ReactElement {
  const view = useReactiveVar(viewVar);
  const search = searchOf({ ...view, name: useDebounced(view.name, TYPING_PAUSE_MS) });
  const firstPage = useShops(search, { first: FIRST_PAGE_SIZE });
  const opened = useLive(SHOP, view.shop ? { id: view.shop } : undefined);
  const openShop = (!opened.loading && opened.data?.shop) || undefined;
  return (
    <div className="app">
      <header className="top">
        <h1>Shop browser</h1>
        <SearchBox text={view.name ?? ''} />
        <Status />
        <ThemeSwitch />
      </header>
      <Chips search={search} />
      <StatusWarning />
      <FailedSaves openId={view.shop} />
      <main data-phone-shows={view.map ? 'map' : 'list'}>
        <ShopList search={search} firstPage={firstPage} openId={view.shop} />
        {view.shop && <ShopPage key={view.shop} id={view.shop} {...opened} />}
        <ShopMap search={search} firstPage={firstPage} openShop={openShop} />
        <button type="button" className="flip" onClick={() => goTo({ map: view.map ? '' : 'yes' })}>
          <Icon name={view.map ? 'list' : 'map'} /> {view.map ? 'List' : 'Map'}
        </button>
      </main>
    </div>
  );
}
