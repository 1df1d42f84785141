import type { BackPressure } from '../back-pressure.ts';
import type { Apollo } from '../graphql/apollo.ts';
import type { Documents } from '../graphql/documents.ts';
import type { RepeatLog } from '../logging/index.ts';
import type { Metrics } from '../metrics/metrics.ts';
import type { Services } from '../services.ts';
import type { Settings } from '../settings/settings.ts';
import type { Authenticate } from '../tokens.ts';

/** What every connection of one server shares. */
export interface LiveOptions {
  readonly settings: Pick<Settings, 'limits' | 'subscriptions' | 'corsOrigins'>;
  readonly services: Services;
  readonly authenticate: Authenticate;
  readonly documents: Documents;
  readonly apollo: Apollo;
  readonly backPressure: BackPressure;
  readonly metrics: Metrics;
  readonly logBug: RepeatLog;
}
