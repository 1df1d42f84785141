import type { Inspection } from '../../cache/index.ts';
import type { Rights, Viewer } from '../access/caller.ts';
import type { Reader } from '../store/reader.ts';
import type { Store } from '../store/store.ts';

/** Gives the caller's rights. Without a good token, it throws the error that the client should see. */
export type RequireToken = () => Rights;

/** What every resolver of one request gets. */
export interface CatalogContext {
  readonly store: Store;
  readonly reader: Reader;
  /** Call it for everything that needs a token. It also marks the response as private. */
  readonly requireToken: RequireToken;
  /** Null for an anonymous caller. Either way, it marks the response as private. */
  readonly readViewer: () => Viewer | null;
  /** For `cacheEntry`. Undefined unless the key is one of an extension's. */
  readonly inspectExtension?: (name: string) => Promise<Inspection<unknown>> | undefined;
}
