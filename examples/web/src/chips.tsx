/** Each chip shows how many shops the list would have if it were chosen. */
import { useQuery } from '@apollo/client/react';
import type { ReactElement } from 'react';
import type { FacetsFragment, ShopFilter } from './generated/graphql.ts';
import { graphql } from './generated/index.ts';
import type { Search } from './search.ts';
import { NearMe } from './toolbar.tsx';
import { useShops } from './use-shops.ts';
import { goTo, type View, viewVar } from './view.ts';

const TYPE_NAME = graphql(`query TypeName($id: ID!) { shopType(id: $id) { id name } }`);

/** The rest of a group go into a menu. */
const MAX_CHIPS = 8;

interface Choice {
  value: string;
  label?: string;
  count?: number;
}

function Chip({ setting, value, label, count }: Choice & { setting: keyof View }): ReactElement {
  const on = viewVar()[setting] === value;
  return (
    <button type="button" aria-pressed={on} onClick={() => goTo({ [setting]: on ? '' : value })}>
      <bdi>{label ?? value}</bdi> <small>{count?.toLocaleString('en')}</small>
    </button>
  );
}

interface GroupProps {
  name: string;
  setting: keyof View;
  choices: Choice[] | undefined;
  chosenLabel?: string;
}

function Group({ name, setting, choices, chosenLabel }: GroupProps): ReactElement {
  const value = viewVar()[setting];
  const chips = choices?.slice(0, MAX_CHIPS) ?? [];
  // What is chosen always has a chip, to undo it with, even if no shop matches.
  if (value && !chips.some((chip) => chip.value === value)) {
    const unmatched = { value, label: chosenLabel, count: choices && 0 };
    chips.push(choices?.find((choice) => choice.value === value) ?? unmatched);
  }
  const more = choices?.filter((choice) => !chips.includes(choice)) ?? [];
  return (
    <fieldset aria-label={name}>
      {chips.map((chip) => (
        <Chip key={chip.value} setting={setting} {...chip} />
      ))}
      {more.length > 0 && (
        <select
          aria-label={`More ${name.toLowerCase()}`}
          value=""
          onChange={(event) => goTo({ [setting]: event.target.value })}
        >
          <option value="">More</option>
          {more.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.label ?? choice.value} ({choice.count})
            </option>
          ))}
        </select>
      )}
    </fieldset>
  );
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
  const id = search.filter.typeId ?? '';
  const chosenType = useQuery(TYPE_NAME, { variables: { id }, skip: !id }).data?.shopType;
  return (
    <nav className="chips" aria-label="Filters">
      <div>
        <NearMe on={search.center !== undefined} />
        <Chip setting="open" value="now" label="Open now" count={open} />
        <Chip setting="vouchers" value="yes" label="Vouchers" count={withVouchers} />
        <Group
          name="Categories"
          setting="type"
          choices={types?.map(({ type, count }) => ({ value: type.id, label: type.name, count }))}
          chosenLabel={chosenType?.name ?? 'Category'}
        />
      </div>
      <div>
        <Group name="Cities" setting="city" choices={cities} />
        <Group name="Tags" setting="tag" choices={tags} />
      </div>
    </nav>
  );
}
