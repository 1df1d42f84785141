import type { Apollo } from '../graphql/apollo.ts';
import type { Documents } from '../graphql/documents.ts';
import type { BackPressure } from '../http/back-pressure.ts';
import type { Authenticate } from '../http/tokens.ts';
import type { RepeatLog } from '../monitoring/logging/index.ts';
import type { Metrics } from '../monitoring/metrics/metrics.ts';
import type { Services } from '../process/services.ts';
import type { Settings } from '../settings/settings.ts';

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
