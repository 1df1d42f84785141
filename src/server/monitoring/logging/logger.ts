import { createRequire } from 'node:module';
import { type DestinationStream, type LevelWithSilent, type Logger, pino } from 'pino';
import type * as Pretty from 'pino-pretty';

export type { Logger };

export type LogLevel = LevelWithSilent;

export interface LoggerOptions {
  level: LogLevel;
  /** Default: standard output. A terminal gets lines for people, and anything else gets JSON. */
  output?: (DestinationStream & { isTTY?: boolean }) | undefined;
}

const MAX_CAUSES = 4;

/**
 * Keeps named fields only. Drivers hang what they sent on their errors, and what ioredis sent may
 * be an AUTH command with the password.
 */
function describeError(error: unknown, causesLeft = MAX_CAUSES): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, message, stack, cause, code } = error as NodeJS.ErrnoException;
  return {
    type: name,
    message,
    code,
    stack,
    cause:
      cause === undefined || causesLeft === 0 ? undefined : describeError(cause, causesLeft - 1),
  };
}

function forPeople(output: DestinationStream): DestinationStream {
  // A server in production has no terminal, and so never loads it.
  const { prettyFactory } = createRequire(import.meta.url)('pino-pretty') as typeof Pretty;
  const format = prettyFactory({
    translateTime: 'SYS:HH:MM:ss.l',
    ignore: 'pid,hostname',
    singleLine: true,
  });
  return { write: (line) => output.write(format(line)) };
}

export function createLogger({ level, output = process.stdout }: LoggerOptions): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: (error) => describeError(error) },
    },
    output.isTTY ? forPeople(output) : output,
  );
}
