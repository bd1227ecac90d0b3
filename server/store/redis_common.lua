-- Every call of store.h, as one atomic script. docs/storage.md describes the keys.
--
-- Arguments: the layout's version, a random number, the caller (see below), the operation, its own
-- arguments, and then any contents as pairs of id and bytes. A reply has the last rewind, the
-- outcome, and the operation's own words. 64-bit numbers travel as 20 digits, since Lua's own have
-- 53 bits.
--
-- Redis undoes nothing, so an operation checks everything before it writes. At its memory limit
-- Redis judges a script by its first write alone, so additions come before removals.
--
-- The script is these files in order: redis_common.lua, redis_library.lua, redis_sessions.lua and
-- redis_main.lua.

local META = 'posewire:meta'
local LIBRARY = 'posewire:library'
local CHANGES = 'posewire:changes'
local CONTENTS = 'posewire:contents'
local LISTED = 'posewire:listed'
local NEEDED = 'posewire:needed'
local SESSIONS = 'posewire:sessions'
local EXPIRY = 'posewire:expiry'
local TOMBSTONES = 'posewire:tombstones'
local SEEN = 'posewire:seen'
local COUNTS = 'posewire:counts'
local SESSION = 'posewire:session:'
local JOURNAL = 'posewire:journal:'

local ZERO = '00000000000000000000'
local LAST_EPOCH = '18446744073709551615'

local call = redis.call
local operations = {}
-- When the store was last found to have lost writes, in Unix milliseconds; 0 if it never was.
local rewind = 0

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

-- Lets the rest of the script write at the memory limit, by a first write that needs no room.
local function write_even_if_full() call('HDEL', META, '') end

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
