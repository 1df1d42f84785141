import { useReactiveVar } from '@apollo/client/react';
import type { ReactElement } from 'react';
import { linkTo } from '../view.ts';
import { draftsVar } from './drafts.ts';

/** Tells of the saves that failed on shops whose forms are no longer on the screen. */
export function FailedSaves({ openId }: { openId: string | undefined }): ReactElement {
  const failed = Object.values(useReactiveVar(draftsVar)).filter(
    ({ shop, failedAt }) => failedAt && shop.id !== openId,
  );
  return (
    <>
      {failed.map(({ shop }) => (
        <p key={shop.id} className="banner" role="alert">
          Saving “<bdi>{shop.name}</bdi>” did not succeed.{' '}
          <a href={linkTo({ shop: shop.id })}>Back to your changes</a>
        </p>
      ))}
    </>
  );
}
