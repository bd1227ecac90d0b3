-- The library's index, and a log of its latest changes, so that a reader need not read it whole.

local MOST_CHANGES = 1024

local function revision() return call('HGET', META, 'revision') or ZERO end

-- Each is under the revision that it was made at: the revision that it made, and then its keys.
local function change_at(base)
  local change = call('HGET', CHANGES, base)
  return change and cjson.decode(change)
end

local function log_change(base, change)
  if base == ZERO then return end
  call('HSETNX', CHANGES, 'oldest', base)
  call('HSET', CHANGES, base, cjson.encode(change))
  if call('HLEN', CHANGES) <= MOST_CHANGES then return end
  local oldest = call('HGET', CHANGES, 'oldest')
  local dropped = change_at(oldest)
  -- Release 1.0 logs nothing, which breaks the chain.
  if not dropped then return call('DEL', CHANGES) end
  call('HDEL', CHANGES, oldest)
  call('HSET', CHANGES, 'oldest', dropped[1])
end

-- Nothing if the log does not reach from one revision to the other.
local function keys_changed(from, to)
  local keys = {}
  while from ~= to do
    local change = change_at(from)
    if not change then return nil end
    for i = 2, #change do keys[change[i]] = true end
    from = change[1]
  end
  return keys
end

-- The revision, whether the rest is partial, a list of removed keys, and pairs of key and value.
function operations.read_library()
  local current = revision()
  local keys = keys_changed(take(), current)
  if not keys then return {'ok', current, 0, 0, call('HGETALL', LIBRARY)} end
  local removed, set = {}, {}
  for key in pairs(keys) do
    local value = call('HGET', LIBRARY, key)
    table.insert(value and set or removed, value and {key, value} or key)
  end
  return {'ok', current, 1, #removed, removed, set}
end

function operations.change_library()
  local base, next_revision = take(), take()
  local set = take_list(function() return {take(), take()} end)
  local removed, listed, unlisted = take_list(), take_list(), take_list()
  if base ~= revision() then return {'changed'} end
  local missing = add_contents(listed)
  if missing then return missing end

  if #listed == 0 and #removed > 0 then write_even_if_full() end
  local change = {next_revision}
  for _, record in ipairs(set) do
    call('HSET', LIBRARY, record[1], record[2])
    table.insert(change, record[1])
  end
  for _, id in ipairs(listed) do call('SADD', LISTED, id) end
  for _, key in ipairs(removed) do
    call('HDEL', LIBRARY, key)
    table.insert(change, key)
  end
  for _, id in ipairs(unlisted) do
    call('SREM', LISTED, id)
    loose[id] = true
  end
  call('HSET', META, 'revision', next_revision)
  log_change(base, change)
  return {'ok'}
end

function operations.read_content()
  local bytes = call('HGET', CONTENTS, take())
  return bytes and {'ok', bytes} or {'absent'}
end
