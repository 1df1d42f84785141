-- Replays files of request bodies, a thread for each lane, and prints the totals as JSON.
-- Arguments: the token, the start of a mutation's body, whether to `send` or `print` mutations, then
-- each lane's port and file.

local threads = {}

function setup(thread)
  table.insert(threads, thread)
  thread:set('lane', #threads)
end

local file, mutation_start, prints_mutations, read_head, write_head

-- It must be quick: the threads before this one are sending already, and the clock is not running.
function init(args)
  failures, laps = 0, 0
  mutation_start = args[2]
  prints_mutations = args[3] == 'print'
  wrk.thread.addr = wrk.lookup(wrk.host, args[2 + 2 * lane])[1]
  file = assert(io.open(args[3 + 2 * lane]))
  local head = 'POST /graphql HTTP/1.1\r\nHost: ' .. wrk.host .. '\r\nContent-Type: application/json\r\n'
  local encoding = wrk.headers['Accept-Encoding']
  if encoding then head = head .. 'Accept-Encoding: ' .. encoding .. '\r\n' end
  read_head = head .. 'Content-Length: '
  write_head = head .. 'Authorization: Bearer ' .. args[1] .. '\r\nContent-Length: '
end

function request()
  local body = file:read('*l')
  if not body then
    laps = laps + 1
    file:seek('set')
    body = file:read('*l')
  end
  local is_mutation = body:sub(1, #mutation_start) == mutation_start
  if is_mutation and prints_mutations then
    io.stdout:write(body .. '\n')
    io.stdout:flush()
    return request()
  end
  local head = is_mutation and write_head or read_head
  return head .. #body .. '\r\n\r\n' .. body
end

function response(status, _, body)
  if status ~= 200 or body:find('"errors":', 1, true) then failures = failures + 1 end
end

function done(summary, latency)
  local errors = summary.errors
  local all_failures, all_laps = errors.connect + errors.read + errors.write + errors.timeout, 0
  for _, thread in ipairs(threads) do
    all_failures = all_failures + thread:get('failures')
    all_laps = all_laps + thread:get('laps')
  end
  print(string.format(
    '{"count":%d,"seconds":%f,"p50Ms":%f,"p99Ms":%f,"failures":%d,"laps":%d}',
    summary.requests, summary.duration / 1e6,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
    all_failures, all_laps
  ))
end
