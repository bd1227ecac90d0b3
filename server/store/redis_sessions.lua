-- Sessions, their journals and tombstones, and their owners' heartbeats.

local FIELDS = {'incarnation', 'epoch', 'owner', 'summary', 'needs', 'serial', 'touched', 'rewind',
                'loads'}

local function find(name)
  local values = call('HMGET', SESSION .. name, unpack(FIELDS))
  if not values[1] then return nil end
  local session = {}
  for i, field in ipairs(FIELDS) do session[field] = values[i] end
  session.predates_rewind = tonumber(session.rewind or 0) ~= rewind
  return session
end

local function describe(name, session)
  local time = now()
  local heard = math.max(session.touched, call('ZSCORE', SEEN, session.owner) or 0)
  return {name, session.incarnation, session.epoch, session.owner, session.summary,
          math.max(time - heard, 0), session.predates_rewind and math.max(time - rewind, 0) or ''}
end

local function set_lease(name, epoch, owner, lifetime)
  local time = now()
  call('HSET', SESSION .. name, 'epoch', epoch, 'owner', owner, 'touched', time, 'rewind', rewind)
  if lifetime > 0 then
    call('ZADD', EXPIRY, time + lifetime, name)
  else
    call('ZREM', EXPIRY, name)
  end
end

-- So that its next heartbeat tells the former owner to check its leases.
local function note_taken(session, new_owner)
  if session.owner == new_owner or session.owner == '' then return end
  call('HINCRBY', COUNTS, session.owner, 1)
  call('ZADD', SEEN, 'NX', session.touched, session.owner)
end

local function remove(name, session)
  call('ZREM', SESSIONS, name)
  call('ZREM', EXPIRY, name)
  if not session then return end
  call('DEL', SESSION .. name, JOURNAL .. name)
  drop_needs(session.needs)
  call('ZADD', TOMBSTONES, now(), session.incarnation .. name)
end

local function take_write()
  local write = {}
  for _, field in ipairs({'name', 'incarnation', 'epoch', 'owner'}) do write[field] = take() end
  write.lifetime = tonumber(take())
  write.release = take() == '1'
  write.journal = take_list(function() return {take(), take()} end)
  if take() == '1' then
    write.serial, write.state, write.summary = take(), take(), take()
    write.journal_serial, write.needs = take(), take_list()
  end
  write.stored = find(write.name)
  return write
end

-- These two are as in session_rules.cc.

local function supersedes(stored, write)
  if stored.incarnation ~= write.incarnation or stored.epoch < write.epoch then
    return not stored.predates_rewind
  end
  return stored.epoch > write.epoch or stored.owner ~= write.owner
end

local function judge(write, creating)
  local stored = write.stored
  if creating and stored and stored.incarnation ~= write.incarnation then return 'exists' end
  if not creating and call('ZSCORE', TOMBSTONES, write.incarnation .. write.name) then
    return 'absent'
  end
  if stored and supersedes(stored, write) then return 'stale' end
  return (write.state or (stored and not stored.predates_rewind)) and 'ok' or 'lost'
end

local function apply(write, creating)
  local key, journal, stored = SESSION .. write.name, JOURNAL .. write.name, write.stored
  set_lease(write.name, write.epoch, write.release and '' or write.owner, write.lifetime)
  for _, entry in ipairs(write.journal) do call('HSET', journal, entry[1], entry[2]) end
  if not write.state then return end
  if creating then call('ZREM', TOMBSTONES, write.incarnation .. write.name) end

  local same_lease = stored and stored.incarnation == write.incarnation and
                     stored.epoch == write.epoch
  -- A write that timed out may arrive after the one that followed it.
  if same_lease and write.serial < stored.serial then return end
  call('HSET', key, 'incarnation', write.incarnation, 'state', write.state, 'summary',
       write.summary, 'serial', write.serial, 'needs', table.concat(write.needs, ' '), 'loads', 0)
  for _, id in ipairs(write.needs) do call('HINCRBY', NEEDED, id, 1) end
  if not stored then return call('ZADD', SESSIONS, 0, write.name) end
  drop_needs(stored.needs)
  note_taken(stored, write.owner)
  for _, serial in ipairs(call('HKEYS', journal)) do
    if not same_lease or serial <= write.journal_serial then call('HDEL', journal, serial) end
  end
end

function operations.write_sessions()
  local creating = take() == '1'
  local writes, outcomes, needs, grows = take_list(take_write), {}, {}, false
  for i, write in ipairs(writes) do
    write.outcome = judge(write, creating)
    outcomes[i] = {write.outcome, write.stored and write.stored.epoch or ZERO}
    if write.outcome == 'ok' then
      for _, id in ipairs(write.needs or {}) do table.insert(needs, id) end
      grows = grows or write.state or #write.journal > 0
    end
  end
  local missing = add_contents(needs)
  if missing then return missing end
  if not grows then write_even_if_full() end
  for _, write in ipairs(writes) do
    if write.outcome == 'ok' then apply(write, creating) end
  end
  return {'ok', outcomes}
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
  write_even_if_full()
  note_taken(session, owner)
  set_lease(name, epoch, owner, tonumber(take()))
  local loads = session.loads or 0
  call('HSET', SESSION .. name, 'serial', ZERO, 'loads', loads + take())
  session.epoch, session.owner, session.touched = epoch, owner, now()
  return {'ok', describe(name, session), loads, call('HGET', SESSION .. name, 'state'),
          call('HGETALL', JOURNAL .. name)}
end

-- Also forgets a few old tombstones, owners and callers.
function operations.heartbeat()
  local owner, time = take(), now()
  local cutoff = time - take()
  for _, key in ipairs({TOMBSTONES, SEEN}) do
    for _, member in ipairs(call('ZRANGEBYSCORE', key, '-inf', cutoff, 'LIMIT', 0, 1000)) do
      call('ZREM', key, member)
      if key == SEEN then call('HDEL', COUNTS, member) end
    end
  end
  write_even_if_full()
  call('ZADD', SEEN, time, owner)
  return {'ok', call('HGET', COUNTS, owner) or 0}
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
  local name, incarnation = take(), take()
  local session = find_incarnation(name, incarnation)
  write_even_if_full()
  if session then
    remove(name, session)
    return {'ok'}
  end
  if incarnation ~= ZERO then call('ZADD', TOMBSTONES, now(), incarnation .. name) end
  return {'absent'}
end

function operations.expire_sessions()
  local limit, pause = take(), take()
  if now() < rewind + pause then return {'ok'} end
  local names = call('ZRANGEBYSCORE', EXPIRY, '-inf', now(), 'LIMIT', 0, limit)
  for _, name in ipairs(names) do remove(name, find(name)) end
  return {'ok', names}
end
