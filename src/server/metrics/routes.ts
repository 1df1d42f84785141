import type { FastifyInstance, onRequestHookHandler } from 'fastify';
import { prometheusContentType } from 'prom-client';
import type { Metrics } from './metrics.ts';

export interface MetricsRoutesOptions {
  metrics: Metrics;
  /** Answers a request that lacks a valid token. */
  requireToken: onRequestHookHandler;
}

export async function metricsRoutes(
  app: FastifyInstance,
  { metrics, requireToken }: MetricsRoutesOptions,
): Promise<void> {
  app.get('/metrics', { onRequest: requireToken }, (_request, reply) => {
    reply.type(prometheusContentType);
    return metrics.render();
  });
}
