/**
 * The scripts of the Redis log. Each takes the same two keys, which share a Cluster slot:
 *
 *     KEYS[1]  a hash: the clock, and a field for each member. Being one key, it is lost whole.
 *     KEYS[2]  the stream of records; a record's id is "<seq>-0"
 *     ARGV[1]  a fresh logId, in case the log needs a new one
 */

import {
  LEASE_MS,
  MEMBER_TTL_MS,
  RECORD_BYTES,
  RETAINED_MS,
  RETAINED_RECORDS,
} from '../../ports.ts';
import { script } from './script.ts';

const PRELUDE = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function int(n) return string.format('%d', n) end

-- Another run_id means a restart or a failover, and either may have lost records.
local runId = string.match(redis.call('INFO', 'server'), 'run_id:(%x+)')
local function restart()
  redis.call('UNLINK', KEYS[2])
  redis.call('HSET', KEYS[1],
    'logId', ARGV[1], 'seq', 0, 'nonce', ARGV[1], 'runId', runId, 'drawnAt', int(now))
end
if redis.call('HGET', KEYS[1], 'runId') ~= runId then restart() end
local logId, seq, nonce, drawnAt =
  unpack(redis.call('HMGET', KEYS[1], 'logId', 'seq', 'nonce', 'drawnAt'))

local function eachMember(visit)
  local fields = redis.call('HGETALL', KEYS[1])
  for i = 1, #fields, 2 do
    if string.sub(fields[i], 1, 7) == 'member:' then
      local expiresAt, member = string.match(fields[i + 1], '^(%d+) (.*)')
      visit(fields[i], member, expiresAt - now)
    end
  end
end
`;

type StreamEntry = [id: string, fields: [string, string, string, string, string, string]];

export const readLog = script<
  [freshId: string, afterSeq: number, count: number],
  [logId: string, seq: string, nonce: string, records: StreamEntry[]]
>(
  'cacheLogRead',
  2,
  `-- Reads the clock and the records after a seq.
-- ARGV[2]  that seq
-- ARGV[3]  the most records to return
-- Returns  logId, seq, nonce, and the stream's entries
${PRELUDE}
local page, bytes, after = {}, 0, ARGV[2]
for _ = 1, tonumber(ARGV[3]) do
  local entry = redis.call('XRANGE', KEYS[2], after .. '-1', '+', 'COUNT', 1)[1]
  if not entry then break end
  after = string.match(entry[1], '%d+')
  local size = #entry[2][4]
  if size <= ${RECORD_BYTES} then
    bytes = bytes + size
    if bytes > ${RECORD_BYTES} then break end
    page[#page + 1] = entry
  end
end
return { logId, seq, nonce, page }`,
);

export const appendRecord = script<
  [freshId: string, nonce: string, names: string],
  [logId: string, seq: number, previousNonce: string]
>(
  'cacheLogAppend',
  2,
  `-- Appends a record.
-- ARGV[2]  its nonce
-- ARGV[3]  its names, as JSON
-- Returns  logId, its seq, and the nonce of the record before it
${PRELUDE}
redis.call('XADD', KEYS[2], 'MAXLEN', ${RETAINED_RECORDS}, int(seq + 1) .. '-0',
  'nonces', nonce .. ' ' .. ARGV[2], 'names', ARGV[3], 'at', int(now))
redis.call('HSET', KEYS[1], 'seq', int(seq + 1), 'nonce', ARGV[2])
return { logId, seq + 1, nonce }`,
);

export const rotateLogId = script<[freshId: string, logId: string], null>(
  'cacheLogRedraw',
  2,
  `-- Starts the log again under a new logId, unless somebody already has.
-- ARGV[2]  the logId to replace
${PRELUDE}
if logId == ARGV[2] then restart() end`,
);

export const renewMember = script<[freshId: string, id: string, member: string], null>(
  'cacheLogRenew',
  2,
  `-- Writes a member's field.
-- ARGV[2]  its id
-- ARGV[3]  the member, as JSON
${PRELUDE}
redis.call('HSET', KEYS[1], 'member:' .. ARGV[2], int(now + ${MEMBER_TTL_MS}) .. ' ' .. ARGV[3])`,
);

export const readRoster = script<
  [freshId: string],
  [complete: 0 | 1, members: [member: string, expiresInMs: number][]]
>(
  'cacheLogRoster',
  2,
  `-- Lists the members that have not expired.
-- Returns  1 if the logId is older than a lease, else 0: members of the log that it replaced may
--          still hold leases. Then each member, with its time left in ms.
${PRELUDE}
local members = {}
eachMember(function(_, member, leftMs)
  if leftMs > 0 then members[#members + 1] = { member, leftMs } end
end)
return { now - drawnAt > ${LEASE_MS} and 1 or 0, members }`,
);

export const pruneLog = script<[freshId: string, count: number], number>(
  'cacheLogPrune',
  2,
  `-- Drops dead members, and old records other than the newest.
-- ARGV[2]  the most records to drop
-- Returns  how many it dropped
${PRELUDE}
eachMember(function(field, _, leftMs)
  if leftMs <= 0 then redis.call('HDEL', KEYS[1], field) end
end)
local dropped = 0
while dropped < tonumber(ARGV[2]) do
  local oldest = redis.call('XRANGE', KEYS[2], '-', '+', 'COUNT', 2)
  if #oldest < 2 or now - oldest[1][2][6] < ${RETAINED_MS} then break end
  dropped = dropped + redis.call('XDEL', KEYS[2], oldest[1][1])
end
return dropped`,
);
