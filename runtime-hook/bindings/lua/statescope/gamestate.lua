-- Watches a gamestate library that has switch, push, pop and current, such as hump's. No state is edited.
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

-- Call levels from the machine's method to the game: the Watcher's method, the wrapper, the game.
local FROM_THE_GAME = { level = 3 }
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
end

function Watcher:enter(op, state, caller)
    local stack = self.stack
    if #stack == 0 then op = statescope.PUSH end
    stack[op == statescope.PUSH and #stack + 1 or #stack] = state
    self.machine:change(op, self:name_of(state, caller), state, caller == Watcher.force and FORCED or FROM_THE_GAME)
end

--- Libraries differ on popping the last state, so that is only a request until it is seen to happen.
function Watcher:leave(caller)
    if #self.stack <= 1 then return (self.machine:request(statescope.POP, nil, FROM_THE_GAME)) end
    self.stack[#self.stack] = nil
    self.machine:pop(caller == Watcher.force and FORCED or FROM_THE_GAME)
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
    self.machine:sync(stack, function(state) return self:name_of(state) end, UNSEEN)
end

function Watcher:after(request, depth, ...)
    self.in_call = false
    self:catch_up()
    if request and #self.stack == depth then self.machine:refused(request, "there is no state beneath") end
    return ...
end

--- A change is reported before the library makes it: it is then on record if a callback fails, and in order
--- if a callback makes another.
function Watcher:wrap(name, op)
    local library = self.library
    local original = library[name]
    library[name] = function(...)
        -- A call from a callback may come before the library has made the change that led to it.
        if not self.in_call then self:catch_up() end
        self.in_call = true
        local caller, request = (debug.getinfo(2, "f") or {}).func, nil
        if op == statescope.POP then
            request = self:leave(caller)
        else
            local first, second = ...
            local state = first
            if rawequal(first, library) then state = second end
            if state then self:enter(op, state, caller) end
        end
        return self:after(request, #self.stack, original(...))
    end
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
        if i == #names and argument ~= "" then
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
---   methods  true: the library is called with a colon, which only forcing needs to know
---   love     false: the game calls statescope.tick() itself
function adapter.watch(library, options)
    options = options or {}
    local machine = statescope.open(options.name or "screens")
    if not statescope.available then return machine end

    local watcher = setmetatable({
        library = library, machine = machine, states = options.states or {}, methods = options.methods,
        stack = {}, names = setmetatable({}, { __mode = "k" }), unnamed = 0,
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
                if not watcher.states[name] then return false end
            end
            watcher:force(stack, argument)
        end)
    end

    watcher:catch_up()
    if rawget(_G, "love") and love.event and options.love ~= false then require(root .. ".love").watch(machine) end
    return machine
end

return adapter
