-- Checks the layout, looks for a rewind, and runs the operation. Both checks are made at every
-- call: Redis may have restarted, or another release may have changed it, since the last.

local version, stamp = take(), take()
-- The caller numbers its calls, and the store keeps the number of its last write.
local caller, serial, last_write, known_rewind = take(), take(), take(), tonumber(take())
local writes, restarts_lose_writes = take() == '1', take() == '1'

local meta = call('HMGET', META, 'layout', 'rewind', 'run')
if meta[1] and meta[1] ~= version then return {0, 'layout', meta[1]} end
-- Only release 1.0 reads `generation`.
if not meta[1] then call('HSET', META, 'layout', version, 'generation', stamp) end
rewind = tonumber(meta[2] or 0)

-- The id of this run of Redis, if the user may ask for it.
local function run_id()
  local info = redis.pcall('INFO', 'server')
  return type(info) == 'string' and info:match('run_id:(%x+)')
end

local stored_write = call('HGET', COUNTS, caller) or ZERO
local write_is_lost = stored_write < last_write
-- A restart shows a possible loss even if no server that could miss a write is left.
local run = restarts_lose_writes and run_id()
local restarted = run and meta[3] and run ~= meta[3]
if run and run ~= meta[3] then
  write_even_if_full()
  call('HSET', META, 'run', run)
end

local function note_write()
  write_even_if_full()
  if serial > stored_write then call('HSET', COUNTS, caller, serial) end
  call('ZADD', SEEN, now(), caller)
end

-- A rewind that was noted since this caller's last answer accounts for its lost write.
if restarted or rewind < known_rewind or (write_is_lost and rewind == known_rewind) then
  write_even_if_full()
  rewind = math.max(now(), rewind + 1, known_rewind + 1)
  call('HSET', META, 'rewind', rewind)
  call('DEL', CHANGES)
  if revision() ~= ZERO then call('HSET', META, 'revision', stamp) end
end
if write_is_lost then note_write() end

local reply = operations[take()]()
remove_loose_contents()
if writes then note_write() end
return {rewind, reply}
