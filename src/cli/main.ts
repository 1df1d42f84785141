#!/usr/bin/env node
import { describeFailure } from './failure.ts';
import { createProgram } from './program.ts';

try {
  await createProgram().parseAsync();
} catch (error) {
  console.error(`error: ${describeFailure(error)}`);
  process.exitCode = 1;
}
