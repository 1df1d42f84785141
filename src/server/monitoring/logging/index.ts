export { logCacheEvents } from './cache-events.ts';
export { createLogger, type Logger, type LogLevel } from './logger.ts';
export { outageLog } from './outage-log.ts';
export { createRepeatLog, type RepeatLog } from './repeat-log.ts';
