#!/usr/bin/env node
import { describeFailure } from './failure.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may leave once it has enough, and that is no failure.
let readerHasLeft = false;
process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => {
  if (code === 'EPIPE') readerHasLeft = true;
  else process.exitCode = 1;
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (!(readerHasLeft && Object(Object(error).cause).code === 'EPIPE')) {
    console.error(`error: ${describeFailure(error)}`);
    process.exitCode = 1;
  }
}
