/** The scripts of the Redis store. A lock's value is "<token> <logId> <seq> <lifetime in ms>". */
import { MEMBER_TTL_MS } from '../../ports.ts';
import { script } from './script.ts';

const HEADER = `
local function header(text)
  if type(text) ~= 'string' then return end
  local logId, seq, mode, loadedAt =
    string.match(text, '^{"logId":"(%w*)","seq":(%d+),"mode":"(%a+)","loadedAt":(%d+)')
  return logId, tonumber(seq), mode, tonumber(loadedAt)
end
local logId, seq, mode, loadedAt = header(redis.pcall('GETRANGE', KEYS[1], 0, 127))
`;

export const claimLock = script<
  [lock: string, ttlMs: number, logId: string, minSeq: number],
  [locked: 0 | 1, entry: string | null]
>(
  'cacheClaim',
  2,
  `-- Takes a lock and reads its entry, so that the check with the lock held costs no round trip.
-- A holder is not waited for if it began before a write that the caller must see, or if it has
-- not renewed the lock for as long as a member's row lasts: it is dead, paused or cut off.
-- KEYS[1]  entry key
-- KEYS[2]  lock key
-- ARGV[1]  the lock's value
-- ARGV[2]  its lifetime, in ms
-- ARGV[3]  the caller's logId
-- ARGV[4]  the caller's minSeq
-- Returns  1 if taken, else 0; then the entry, or nil
local locked = redis.call('SET', KEYS[2], ARGV[1], 'NX', 'PX', ARGV[2])
if not locked then
  local logId, seq, ttl = string.match(redis.call('GET', KEYS[2]), '^%S+ (%w*) (%d+) (%d+)$')
  if logId and (logId ~= ARGV[3] or tonumber(seq) < tonumber(ARGV[4])
      or ttl - redis.call('PTTL', KEYS[2]) > ${MEMBER_TTL_MS}) then
    locked = redis.call('SET', KEYS[2], ARGV[1], 'PX', ARGV[2])
  end
end
return { locked and 1 or 0, redis.call('MGET', KEYS[1])[1] }`,
);

export const renewLock = script<[lock: string, ttlMs: number], 0 | 1>(
  'cacheRenew',
  1,
  `-- Gives a lock its whole lifetime again, if the caller still holds it.
-- KEYS[1]  lock key
-- ARGV[1]  the caller's lock value
-- ARGV[2]  the lifetime, in ms
-- Returns  1 if it did, else 0
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
return redis.call('PEXPIRE', KEYS[1], ARGV[2])`,
);

export const releaseLock = script<[lock: string], 0 | 1>(
  'cacheRelease',
  1,
  `-- Deletes a lock, if the caller still holds it.
-- KEYS[1]  lock key
-- ARGV[1]  the caller's lock value
-- Returns  1 if it did, else 0
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
return redis.call('DEL', KEYS[1])`,
);

export const storeEntry = script<[entry: string, ttlMs: number, lock: string], 0 | 1>(
  'cacheStore',
  2,
  `-- Releases the caller's lock, and stores an entry unless the one there has a higher stamp of
-- the same logId, or the same stamp and a later load.
-- KEYS[1]  entry key
-- KEYS[2]  lock key
-- ARGV[1]  the entry
-- ARGV[2]  its lifetime in ms, or 0 for ever
-- ARGV[3]  the caller's lock value, or ''
-- Returns  1 if stored, else 0
${HEADER}
if redis.call('GET', KEYS[2]) == ARGV[3] then redis.call('DEL', KEYS[2]) end
local newLogId, newSeq, _, newLoadedAt = header(ARGV[1])
if logId == newLogId and (seq > newSeq or (seq == newSeq and loadedAt > newLoadedAt)) then
  return 0
end
if ARGV[2] == '0' then
  redis.call('SET', KEYS[1], ARGV[1])
else
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
end
return 1`,
);

export const dropEntry = script<[logId: string, seq: number], string>(
  'cacheDrop',
  1,
  `-- Deletes an entry that a write has replaced. One that was loaded after the write stays.
-- KEYS[1]  entry key
-- ARGV[1]  the write's logId
-- ARGV[2]  its seq
-- Returns  the mode of the entry that it deleted, or ''
${HEADER}
if logId == ARGV[1] and seq >= tonumber(ARGV[2]) then return '' end
redis.call('UNLINK', KEYS[1])
return mode or ''`,
);

export const raiseHighest = script<
  [seq: number, nonce: string],
  [seq: string, nonce: string] | null
>(
  'cacheRaiseHighest',
  1,
  `-- Keeps a position of the log, as "<seq> <nonce>", if it is past the one that is kept.
-- KEYS[1]  the key of its logId's highest position
-- ARGV[1]  its seq
-- ARGV[2]  its nonce
-- Returns  the seq and the nonce that were kept before, or nil
local seq, nonce = string.match(redis.call('MGET', KEYS[1])[1] or '', '^(%d+) (%w*)$')
if tonumber(ARGV[1]) > tonumber(seq or 0) then
  redis.call('SET', KEYS[1], ARGV[1] .. ' ' .. ARGV[2])
end
return seq and { seq, nonce }`,
);
