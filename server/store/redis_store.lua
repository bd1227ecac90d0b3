-- Every call of store.h, as one atomic script. docs/storage.md describes the keys.
--
-- Arguments: the layout's version, a generation for an empty store, the operation, its own
-- arguments, and then any contents as pairs of id and bytes. A reply begins with its outcome.
-- 64-bit numbers travel as 20 digits, since Lua's own have 53 bits.
--
-- Redis undoes nothing, so an operation checks everything before it writes. At its memory limit
-- Redis judges a script by its first write alone, so additions come before removals.

local META = 'posewire:meta'
local LIBRARY = 'posewire:library'
local CONTENTS = 'posewire:contents'
local LISTED = 'posewire:listed'
local NEEDED = 'posewire:needed'
local SESSIONS = 'posewire:sessions'
local EXPIRY = 'posewire:expiry'
local BURIED = 'posewire:buried'
local SESSION = 'posewire:session:'

local ZERO = '00000000000000000000'
local LAST_EPOCH = '18446744073709551615'

local call = redis.call
local generation

local taken = 0
local function take()
  taken = taken + 1
  return ARGV[taken]
end

-- A count, and then so many items.
local function take_list(take_item)
  local list = {}
  for i = 1, tonumber(take()) do list[i] = (take_item or take)() end
  return list
end

-- Milliseconds.
local function now()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

local function successor(number)
  local low = tonumber(number:sub(11)) + 1
  return string.format('%010.0f%010.0f', number:sub(1, 10) + math.floor(low / 1e10), low % 1e10)
end

-- Contents

-- These are removed when the script ends, unless something holds them then.
local loose = {}

-- Stores those of these contents that are absent, from the remaining arguments. If any is not
-- there either, it stores none, and returns the reply that asks for them.
local function add_contents(ids)
  local sent, absent, missing = {}, {}, {}
  for i = taken + 1, #ARGV, 2 do sent[ARGV[i]] = ARGV[i + 1] end
  for _, id in ipairs(ids) do
    if not absent[id] and call('HEXISTS', CONTENTS, id) == 0 then
      absent[id] = true
      if not sent[id] then table.insert(missing, id) end
    end
  end
  if #missing > 0 then return {'missing', missing} end
  for id in pairs(absent) do
    call('HSET', CONTENTS, id, sent[id])
    loose[id] = true
  end
end

local function drop_needs(needs)
  for id in string.gmatch(needs or '', '%S+') do
    if call('HINCRBY', NEEDED, id, -1) <= 0 then
      call('HDEL', NEEDED, id)
      loose[id] = true
    end
  end
end

local function remove_loose_contents()
  for id in pairs(loose) do
    if call('SISMEMBER', LISTED, id) + call('HEXISTS', NEEDED, id) == 0 then
      call('HDEL', CONTENTS, id)
    end
  end
end

-- The library

local operations = {}

local function revision() return call('HGET', META, 'revision') or ZERO end

function operations.read_library()
  local current = revision()
  return {'ok', current, current == take() and {} or call('HGETALL', LIBRARY)}
end

function operations.change_library()
  local base, next_revision = take(), take()
  local set = take_list(function() return {take(), take()} end)
  local removed, listed, unlisted = take_list(), take_list(), take_list()
  if base ~= revision() then return {'changed'} end
  local missing = add_contents(listed)
  if missing then return missing end

  for _, record in ipairs(set) do call('HSET', LIBRARY, record[1], record[2]) end
  for _, id in ipairs(listed) do call('SADD', LISTED, id) end
  for _, key in ipairs(removed) do call('HDEL', LIBRARY, key) end
  for _, id in ipairs(unlisted) do
    call('SREM', LISTED, id)
    loose[id] = true
  end
  call('HSET', META, 'revision', next_revision)
  return {'ok'}
end

function operations.read_content()
  local bytes = call('HGET', CONTENTS, take())
  return bytes and {'ok', bytes} or {'absent'}
end

-- Sessions

local FIELDS = {'incarnation', 'epoch', 'owner', 'summary', 'needs', 'serial', 'touched', 'revived'}

local function find(name)
  local values = call('HMGET', SESSION .. name, unpack(FIELDS))
  if not values[1] then return nil end
  local session = {}
  for i, field in ipairs(FIELDS) do session[field] = values[i] end
  return session
end

local function describe(name, session)
  local silence = math.max(now() - session.touched, 0)
  return {name, session.incarnation, session.epoch, session.owner, generation, session.summary,
          silence}
end

local function set_lease(name, epoch, owner, lifetime)
  local time = now()
  call('HSET', SESSION .. name, 'epoch', epoch, 'owner', owner, 'touched', time)
  if lifetime > 0 then
    call('ZADD', EXPIRY, time + lifetime, name)
  else
    call('ZREM', EXPIRY, name)
  end
end

local function remove(name, session)
  call('ZREM', SESSIONS, name)
  call('ZREM', EXPIRY, name)
  if not session then return end
  call('DEL', SESSION .. name)
  drop_needs(session.needs)
  -- Its owner's lease is of an earlier generation, and would otherwise bring it back.
  if session.revived then call('SADD', BURIED, session.incarnation) end
end

local function take_write()
  local write = {}
  for _, field in ipairs({'name', 'incarnation', 'epoch', 'owner', 'generation'}) do
    write[field] = take()
  end
  write.lifetime = tonumber(take())
  write.release = take() == '1'
  if take() == '1' then
    write.serial, write.state, write.summary, write.needs = take(), take(), take(), take_list()
  end
  write.stored = find(write.name)
  return write
end

local function judge(write, creating)
  local stored = write.stored
  if not stored then
    local lost = write.generation ~= generation and
                 call('SISMEMBER', BURIED, write.incarnation) == 0
    if not (creating or lost) then return 'absent' end
  elseif stored.incarnation ~= write.incarnation then
    return creating and 'exists' or 'absent'
  elseif write.epoch <= stored.epoch then
    return write.epoch == stored.epoch and write.owner == stored.owner and 'ok' or 'stale'
  end
  return write.state and 'ok' or 'lost'
end

local function apply(write, creating)
  local key, stored = SESSION .. write.name, write.stored
  set_lease(write.name, write.epoch, write.release and '' or write.owner, write.lifetime)
  if not stored then
    call('HSET', key, 'incarnation', write.incarnation)
    call('ZADD', SESSIONS, 0, write.name)
  end
  if not creating and write.generation ~= generation then call('HSET', key, 'revived', 1) end
  if not write.state then return end
  -- A write that timed out may arrive after the one that followed it.
  if stored and stored.epoch == write.epoch and write.serial < stored.serial then return end
  call('HSET', key, 'state', write.state, 'summary', write.summary, 'serial', write.serial,
       'needs', table.concat(write.needs, ' '))
  for _, id in ipairs(write.needs) do call('HINCRBY', NEEDED, id, 1) end
  if stored then drop_needs(stored.needs) end
end

function operations.write_sessions()
  local creating = take() == '1'
  local writes, outcomes, needs = take_list(take_write), {}, {}
  for i, write in ipairs(writes) do
    write.outcome = judge(write, creating)
    outcomes[i] = {write.outcome, write.stored and write.stored.epoch or ZERO}
    if write.outcome == 'ok' then
      for _, id in ipairs(write.needs or {}) do table.insert(needs, id) end
    end
  end
  local missing = add_contents(needs)
  if missing then return missing end
  for _, write in ipairs(writes) do
    if write.outcome == 'ok' then apply(write, creating) end
  end
  return {'ok', generation, outcomes}
end

local function find_incarnation(name, incarnation)
  local session = find(name)
  if session and (incarnation == ZERO or incarnation == session.incarnation) then return session end
end

function operations.claim_session()
  local name, owner, epoch, if_incarnation, if_epoch = take(), take(), take(), take(), take()
  local session = find_incarnation(name, if_incarnation)
  if not session then return {'absent'} end
  if epoch == ZERO and session.epoch ~= LAST_EPOCH then epoch = successor(session.epoch) end
  if epoch <= session.epoch or (if_epoch ~= ZERO and if_epoch ~= session.epoch) then
    return {'stale', session.epoch}
  end
  set_lease(name, epoch, owner, tonumber(take()))
  call('HSET', SESSION .. name, 'serial', ZERO)
  return {'ok', describe(name, find(name)), call('HGET', SESSION .. name, 'state')}
end

function operations.find_session()
  local name = take()
  local session = find(name)
  return session and {'ok', describe(name, session)} or {'absent'}
end

function operations.list_sessions()
  local after, limit, list = take(), take(), {}
  for _, name in ipairs(call('ZRANGEBYLEX', SESSIONS, '(' .. after, '+', 'LIMIT', 0, limit)) do
    local session = find(name)
    if session then table.insert(list, describe(name, session)) end
  end
  return {'ok', list}
end

function operations.delete_session()
  local name = take()
  local session = find_incarnation(name, take())
  if not session then return {'absent'} end
  remove(name, session)
  return {'ok'}
end

function operations.expire_sessions()
  local names = call('ZRANGEBYSCORE', EXPIRY, '-inf', now(), 'LIMIT', 0, take())
  for _, name in ipairs(names) do remove(name, find(name)) end
  return {'ok', names}
end

-- The layout is checked at every call: Redis may have been emptied, or another release may have
-- changed it, since this server started.

local version, new_generation = take(), take()
local meta = call('HMGET', META, 'layout', 'generation')
if not meta[1] then
  meta = {version, new_generation}
  call('HSET', META, 'layout', version, 'generation', new_generation)
end
if meta[1] ~= version then return {'layout', meta[1]} end
generation = meta[2]

local reply = operations[take()]()
remove_loose_contents()
return reply
