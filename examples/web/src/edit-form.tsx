import { makeVar } from '@apollo/client';
import { useMutation, useReactiveVar } from '@apollo/client/react';
import { type FormEvent, type ReactElement, useId, useState } from 'react';
import { Failure } from './failure.tsx';
import type { EditableShopFragment, UpdateShopInput } from './generated/graphql.ts';
import { graphql } from './generated/index.ts';

graphql(`
  fragment EditableShop on Shop {
    id
    version
    updatedAt
    name
    area
    address
    openHours
    avgPrice
    score
  }
`);

const UPDATE_SHOP = graphql(`
  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int) {
    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {
      shop {
        ...EditableShop
      }
      userErrors {
        code
        field
        message
      }
    }
  }
`);

const FIELDS = [
  { name: 'name', label: 'Name', type: 'text' },
  { name: 'area', label: 'Area', type: 'text' },
  { name: 'address', label: 'Address', type: 'text' },
  { name: 'openHours', label: 'Opening hours', type: 'text' },
  { name: 'avgPrice', label: 'Average price', type: 'number' },
  { name: 'score', label: 'Score', type: 'number' },
] as const;

type Edits = Partial<Record<(typeof FIELDS)[number]['name'], string>>;

/** Kept in memory only, and sent with nothing but the mutation. */
const tokenVar = makeVar('');

/** Only what was edited is sent, and an emptied field is cleared. Money stays a string. */
function inputOf({ name, score, ...optional }: Edits): UpdateShopInput {
  return {
    ...Object.fromEntries(Object.entries(optional).map(([field, text]) => [field, text || null])),
    name,
    score: score ? Number(score) : score === '' ? null : undefined,
  };
}

interface ConflictProps {
  was: EditableShopFragment;
  now: EditableShopFragment;
}

function Conflict({ was, now }: ConflictProps): ReactElement {
  return (
    <div className="conflict" role="alert">
      <b>This shop changed while you were editing it.</b>
      <ul>
        {FIELDS.filter(({ name }) => was[name] !== now[name]).map(({ name, label }) => (
          <li key={name}>
            {label} is now “{now[name]}”.
          </li>
        ))}
      </ul>
      Your edits are kept. Save again to apply them to version {now.version}.
    </div>
  );
}

interface EditFormProps {
  shop: EditableShopFragment;
  close(): void;
}

export function EditForm({ shop, close }: EditFormProps): ReactElement {
  // The version that the user saw. `shop` may move on unseen, as other answers reach the cache.
  const [base, setBase] = useState(shop);
  const [edits, setEdits] = useState<Edits>({});
  const [conflict, setConflict] = useState<ConflictProps>();
  const [update, { data, error, loading }] = useMutation(UPDATE_SHOP, { errorPolicy: 'all' });
  const token = useReactiveVar(tokenVar);
  const formId = useId();

  async function save(event: FormEvent): Promise<void> {
    event.preventDefault();
    setConflict(undefined);
    const result = await update({
      variables: { id: base.id, input: inputOf(edits), expectedVersion: base.version },
      context: { headers: { authorization: `Bearer ${token.trim()}` } },
    });
    const payload = result.data?.updateShop;
    if (payload?.userErrors.length === 0) close();
    if (payload?.shop && payload.userErrors.some(({ code }) => code === 'VERSION_CONFLICT')) {
      setConflict({ was: base, now: payload.shop });
      setBase(payload.shop);
    }
  }

  const userErrors = data?.updateShop.userErrors ?? [];
  const ofNoField = userErrors.find(
    ({ code, field }) =>
      code !== 'VERSION_CONFLICT' && !FIELDS.some(({ name }) => name === field?.[1]),
  );

  return (
    <form className="edit" onSubmit={save}>
      {FIELDS.map(({ name, label, type }) => {
        const problem = userErrors.find(({ field }) => field?.[1] === name)?.message;
        return (
          <div key={name} className={type}>
            <label>
              {label}
              <input
                type={type}
                step="any"
                value={edits[name] ?? base[name] ?? ''}
                onChange={(event) => setEdits({ ...edits, [name]: event.target.value })}
                aria-invalid={problem !== undefined}
                aria-describedby={formId + name}
              />
            </label>
            <small id={formId + name}>{problem}</small>
          </div>
        );
      })}
      <label>
        Token
        <input
          type="password"
          placeholder="Printed by npm start"
          autoComplete="off"
          required
          value={token}
          onChange={(event) => tokenVar(event.target.value)}
        />
      </label>
      {conflict && <Conflict {...conflict} />}
      {ofNoField && <Failure error={new Error(ofNoField.message)} />}
      {error && <Failure error={error} />}
      <p className="actions">
        <button type="submit" className="primary" disabled={loading}>
          Save
        </button>
        <button type="button" onClick={close}>
          Cancel
        </button>
      </p>
    </form>
  );
}
