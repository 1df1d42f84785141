import type { ReactElement } from 'react';

/** Imported shops often have several numbers in the one field. */
export function PhoneLinks({ phone }: { phone: string }): ReactElement {
  const numbers = new Set(phone.split(/[;,]|\s\/\s/).map((number) => number.trim()));
  return (
    <>
      {[...numbers].map((number) => {
        // What follows the number, such as "ext. 12", is not dialled.
        const dialled = number.normalize('NFKC').match(/\+?\(?\d[\d\s()./-]*/)?.[0];
        return (
          <a key={number} href={dialled && `tel:${dialled.replace(/[^+\d]/g, '')}`}>
            {number}
          </a>
        );
      })}
    </>
  );
}

export function WebsiteLink({ website }: { website: string }): ReactElement {
  // The API takes no other address, but a row that was written in SQL may have `javascript:`.
  const shown = website.match(/^https?:\/\/(?:www\.)?(.+?)\/?$/i)?.[1];
  return (
    <a href={shown && website} target="_blank" rel="noreferrer">
      {shown ?? website}
    </a>
  );
}
