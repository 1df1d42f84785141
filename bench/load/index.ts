import { Option } from 'commander';
import { findExecutable } from '../../src/local-stack/programs.ts';
import { autocannon } from './autocannon.ts';
import { wrk } from './wrk.ts';

export const LOAD_TOOLS = { wrk, autocannon };

export type LoadToolName = keyof typeof LOAD_TOOLS;

export function loadOption(): Option {
  return new Option('--load <tool>', 'what sends the requests')
    .choices(Object.keys(LOAD_TOOLS))
    .default(findExecutable(['wrk']) ? 'wrk' : 'autocannon');
}
