export { createMetrics, type Metrics } from './metrics.ts';
export { BOUNDS_MS, REQUEST_TIERS, type RequestTier } from './request-times.ts';
export { metricsRoutes } from './routes.ts';
