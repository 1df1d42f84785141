import type { ReactElement } from 'react';
import { Categories } from './categories.tsx';
import { RecentAnswers } from './provenance.tsx';
import { ShopList } from './shop-list.tsx';
import { ShopPage } from './shop-page.tsx';
import { Toolbar } from './toolbar.tsx';
import { useView } from './view.ts';

export function App(): ReactElement {
  const view = useView();
  return (
    <div className="app">
      <aside className="sidebar">
        <h1>Shop browser</h1>
        <Categories view={view} />
        <RecentAnswers />
      </aside>
      <main>
        <Toolbar view={view} />
        <ShopList view={view} />
      </main>
      {view.shop && <ShopPage key={view.shop} id={view.shop} />}
    </div>
  );
}
