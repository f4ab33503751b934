-- Watches a gamestate library that has switch, push, pop and current, such as hump's.
--
--     require("statescope.gamestate").watch(Gamestate)

local root = (...):match("^(.*)[./]gamestate$")
local statescope = require(root)

-- ---- Naming a state, which such libraries never do ----

--- The first in the alphabet, so that every run picks the same one.
local function key_of(container, state)
    local found
    for key, value in next, container do
        if rawequal(value, state) and type(key) == "string" and (not found or key < found) then found = key end
    end
    return found
end

local function upvalues_of(caller)
    local values = {}
    for i = 1, caller and debug.getinfo(caller, "u").nups or 0 do
        local name, value = debug.getupvalue(caller, i)
        values[name] = value
    end
    return values
end

local function given_name(state, states, caller)
    local module = key_of(package.loaded, state)
    local field = rawget(state, "name")
    return key_of(states, state)
        or module and module:gsub("[./]init$", ""):match("[^./]*$")
        or key_of(_G, state)
        or type(field) == "string" and field
        or key_of(upvalues_of(caller), state)
end

local function defining_file(state)
    for _, callback in ipairs { "enter", "draw", "update", "init" } do
        local run = rawget(state, callback)
        local file = type(run) == "function" and debug.getinfo(run, "S").source:match("([^@/\\]+)%.lua$")
        if file and file ~= "main" then return file end
    end
end

local function class_of(object)
    local meta = getmetatable(object)
    local index = type(meta) == "table" and rawget(meta, "__index")
    return type(index) == "table" and index or type(meta) == "table" and meta or nil
end

--- An object that has no name of its own goes by its class's.
local function find_name(state, states, caller)
    if type(state) ~= "table" then return key_of(states, state) or tostring(state) end
    local class = class_of(state)
    return given_name(state, states, caller) or defining_file(state)
        or class and (given_name(class, states, caller) or defining_file(class))
end

-- ---- Following the library ----

local Watcher = {}
Watcher.__index = Watcher

local FORCED = { file = "" }
local UNSEEN = { file = "", reason = "found by asking the library for its current state" }

function Watcher:name_of(state, caller)
    if not self.names[state] then
        local name = find_name(state, self.states, caller)
        if not name then self.unnamed = self.unnamed + 1 end
        self.names[state] = name or "state " .. self.unnamed
    end
    return self.names[state]
end

local function probe(state)
    return state.update
end

--- nil before the first state, where hump has a placeholder that raises an error when it is touched.
function Watcher:current()
    local state = self.library.current(self.library)
    if state and (self.names[state] or pcall(probe, state)) then return state end
    self.has_placeholder = state ~= nil
end

--- A call of switch or push has taken effect.
function Watcher:enter(call)
    local stack = self.stack
    local op = #stack == 0 and statescope.PUSH or call.op
    if #stack == 0 then self.can_empty = self.has_placeholder and call.op == statescope.PUSH end
    call.waiting = false
    stack[op == statescope.PUSH and #stack + 1 or #stack] = call.state
    self.changes = self.changes + 1
    self.machine:change(op, self:name_of(call.state, call.caller), call.state, call.origin)
end

--- Libraries differ on popping the last state, so that is only a request until it is seen to happen.
function Watcher:leave(call)
    if #self.stack <= (self.can_empty and 0 or 1) then
        call.request, call.changes = self.machine:request(statescope.POP, nil, call.origin), self.changes
        return
    end
    self.stack[#self.stack] = nil
    self.changes = self.changes + 1
    self.machine:pop(call.origin)
end

--- Corrects the reported stack after the library has refused a change, or made one without the wrappers.
function Watcher:catch_up()
    local stack, current = self.stack, self:current()
    if rawequal(stack[#stack], current) then return end
    local depth = #stack
    while depth > 0 and not rawequal(stack[depth], current) do depth = depth - 1 end
    if current and depth == 0 then depth = math.max(#stack, 1) end
    for i = #stack, depth + 1, -1 do stack[i] = nil end
    stack[depth] = current
    self.changes = self.changes + 1
    self.machine:sync(stack, function(state) return self:name_of(state) end, UNSEEN)
end

-- A change is reported after `leave` and `init`, which may make changes of their own first, and before `enter`,
-- so that it is on record if that fails. To catch the moment, `enter` has a stand-in for as long as those two run.

local stood_in_for = setmetatable({}, { __mode = "k" })

local function index(state, name)
    return state[name]
end

local function callback_of(state, name)
    local ok, callback = pcall(index, state, name)
    return ok and callback or nil
end

local function remove_stand_in(call)
    if call.stand_in and rawequal(rawget(call.state, "enter"), call.stand_in) then
        rawset(call.state, "enter", call.own_enter)
    end
end

function Watcher:begin_entering(call)
    local state = call.state
    local enter = callback_of(state, "enter")
    call.waiting = type(state) == "table" and (stood_in_for[enter] or callback_of(state, "init")
        or call.op == statescope.REPLACE and callback_of(self.stack[#self.stack], "leave"))
    if not call.waiting then return self:enter(call) end
    if not enter then return end

    enter = stood_in_for[enter] or enter
    call.own_enter = rawget(state, "enter")
    function call.stand_in(...)
        self:forget_calls_above(self:calls_under_way())
        local latest = self.calls[#self.calls]
        if latest and latest.waiting and rawequal(latest.state, state) and rawequal(self:current(), state) then
            remove_stand_in(latest)
            self:enter(latest)
        end
        return enter(...)
    end
    stood_in_for[call.stand_in] = enter
    rawset(state, "enter", call.stand_in)
end

function Watcher:forget_calls_above(depth)
    for i = #self.calls, depth + 1, -1 do remove_stand_in(table.remove(self.calls, i)) end
end

--- How many wrappers are running. An error may have ended others without a return.
function Watcher:calls_under_way()
    local count, level = 0, 2
    repeat
        local running = debug.getinfo(level, "f")
        if running and self.wrappers[running.func] then count = count + 1 end
        level = level + 1
    until not running
    return count
end

function Watcher:before(call)
    if self.calls[1] then self:forget_calls_above(self:calls_under_way() - 1) end
    local outer, depth = self.calls[#self.calls] or {}, #self.stack
    if outer.waiting and rawequal(self:current(), outer.state) and not rawequal(self.stack[depth], outer.state) then
        self:enter(outer)
    end
    self:catch_up()
    -- Some libraries remove the old state before they call its `leave`.
    if outer.waiting and #self.stack < depth then outer.op = statescope.PUSH end

    call.depth = #self.calls
    self.calls[call.depth + 1] = call
    if call.op == statescope.POP then
        self:leave(call)
    elseif call.state then
        self:begin_entering(call)
    end
end

function Watcher:after(call, ...)
    self:forget_calls_above(call.depth)
    if call.waiting and rawequal(self:current(), call.state) then self:enter(call) end
    self:catch_up()
    if call.changes == self.changes then self.machine:refused(call.request, "there is no state beneath") end
    return ...
end

function Watcher:wrap(name, op)
    local library = self.library
    local original = library[name]
    library[name] = function(...)
        local caller, state, second = (debug.getinfo(2, "f") or {}).func, ...
        if rawequal(state, library) then state = second end
        local origin = caller == Watcher.force and FORCED or statescope.caller(2)
        local call = { op = op, state = state, caller = caller, origin = origin }
        self:before(call)
        return self:after(call, original(...))
    end
    self.wrappers[library[name]] = true
end

--- Goes through the library, so that every state gets its usual callbacks.
function Watcher:force(names, argument)
    local library = self.library
    local function call(name, ...)
        if self.methods then return library[name](library, ...) end
        return library[name](...)
    end
    for _ = 2, #self.stack do call("pop") end
    for i, name in ipairs(names) do
        local verb = i == 1 and "switch" or "push"
        if (i == #names or name == self.level) and argument ~= "" then
            call(verb, self.states[name], tonumber(argument) or argument)
        else
            call(verb, self.states[name])
        end
    end
end

local adapter = {}

--- Returns the machine. The options:
---   name     of the machine; "screens" unless given
---   states   by name, to name them and show them on the graph before their first visit
---   force    true: any stack of those states can be forced
---   level    the name of a state that gets the argument of a forced stack even under others
---   methods  true: the library is called with a colon, which only forcing needs to know
---   love     false: the game calls statescope.tick() itself
function adapter.watch(library, options)
    options = options or {}
    local machine = statescope.open(options.name or "screens")
    if not statescope.available then return machine end

    local watcher = setmetatable({
        library = library, machine = machine, states = options.states or {}, methods = options.methods,
        level = options.level,
        stack = {}, names = setmetatable({}, { __mode = "k" }), unnamed = 0, changes = 0, calls = {}, wrappers = {},
    }, Watcher)
    if type(library) ~= "table" or type(library.current) ~= "function" then
        io.stderr:write("statescope: this library has no current(); report its stack with machine:sync()\n")
        return machine
    end
    for name, op in pairs { switch = statescope.REPLACE, push = statescope.PUSH, pop = statescope.POP } do
        if type(library[name]) == "function" then watcher:wrap(name, op) end
    end

    local names = {}
    for name in pairs(watcher.states) do
        if type(name) == "string" then names[#names + 1] = name end
    end
    table.sort(names)
    for _, name in ipairs(names) do machine:declare_state(name) end
    if options.force then
        machine:stack_recipe(function(stack, argument)
            for _, name in ipairs(stack) do
                if not watcher.states[name] then return false, name .. " is not among the adapter's states" end
            end
            watcher:force(stack, argument)
        end)
    end

    watcher:catch_up()
    if rawget(_G, "love") and love.event and options.love ~= false then require(root .. ".love").watch(machine) end
    return machine
end

return adapter
