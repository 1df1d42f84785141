import type { Reader } from './reader.ts';
import type { Store } from './store.ts';

/** Throws the error that the client should see, unless the request has a good token. */
export type RequireToken = () => void;

/** What every resolver of one request gets. Apollo copies it, so it is plain data. */
export interface CatalogContext {
  readonly store: Store;
  readonly reader: Reader;
  /** Call it for everything that needs a token. It also marks the response as private. */
  readonly requireToken: RequireToken;
}
