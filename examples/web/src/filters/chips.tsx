/** Each chip shows how many shops the list would have if it were chosen. */
import type { KeyboardEvent, ReactElement } from 'react';
import type { FacetsFragment, ShopFilter } from '../generated/graphql.ts';
import type { Search } from '../search.ts';
import { NearMe } from '../toolbar.tsx';
import { useShops } from '../use-shops.ts';
import { Chip } from './chip.tsx';
import { ChosenFilters } from './chosen.tsx';
import { Group } from './group.tsx';

/** The chips are one stop for Tab, and the arrow keys move among them. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const chips = [...event.currentTarget.querySelectorAll('button')].filter((chip) =>
    chip.checkVisibility(),
  );
  chips.at((chips.indexOf(event.target as HTMLButtonElement) + step) % chips.length)?.focus();
}

function varied(search: Search, changes: ShopFilter): Search {
  return { ...search, orderBy: undefined, filter: { ...search.filter, ...changes } };
}

function useCount(search: Search, changes: ShopFilter): number | undefined {
  return useShops(varied(search, changes)).data?.shops?.totalCount;
}

/** A group is counted without its own filter, or choosing one value would hide the others. */
function useFacets(search: Search, without: keyof ShopFilter): FacetsFragment | undefined {
  return useShops(varied(search, { [without]: undefined }), { facets: true }).data?.shops?.facets;
}

export function Chips({ search }: { search: Search }): ReactElement {
  const open = useCount(search, { openNow: true });
  const withVouchers = useCount(search, { hasVouchers: true });
  const types = useFacets(search, 'typeId')?.types;
  const cities = useFacets(search, 'city')?.cities;
  const tags = useFacets(search, 'tag')?.tags;
  return (
    <nav className="chips" aria-label="Filters">
      <div role="toolbar" onKeyDown={moveFocus}>
        <div className="row">
          <NearMe on={search.center !== undefined} />
          <Chip setting="open" value="now" label="Open now" count={open} tabIndex={-1} />
          <Chip
            setting="vouchers"
            value="yes"
            label="Vouchers"
            count={withVouchers}
            tabIndex={-1}
          />
          <Group
            name="categories"
            setting="type"
            choices={types?.map(({ type, count }) => ({ value: type.id, label: type.name, count }))}
          />
        </div>
        <div className="row" tabIndex={-1}>
          <Group name="cities" setting="city" choices={cities} />
          <Group name="tags" setting="tag" choices={tags} />
        </div>
      </div>
      <ChosenFilters />
    </nav>
  );
}
