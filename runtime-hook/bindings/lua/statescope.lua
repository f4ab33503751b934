-- StateScope's hook for LuaJIT, over the shared library. The methods follow statescope.h;
-- docs/reference/lua.md says where they differ.
--
--     local statescope = require "statescope"
--     local screens = statescope.open("screens")
--     screens:push("Menu")
--     if statescope.tick() then update() end
--
-- Without the library or the FFI every call does nothing. With them, no argument makes a call raise an error.

local statescope = {
    STACK = 0, NESTED = 1, SET = 2,
    PUSH = 0, POP = 1, REPLACE = 2, SWITCH_BASE = 3, CLEAR = 4,
    ACTIVE = 0, TOPMOST = 1, OBSCURED = 2, INACTIVE = 3,
    INPUT = 0, SIMULATE = 1, ANIMATE = 2, RENDER = 3,
    REFUSE = 0, DONE = 1, AGAIN = 2,
    RGBA = 0, BGRA = 1, BOTTOM_UP = 2,
}

local TYPES = [[
typedef struct statescope_entry { const char* name; const void* token; } statescope_entry;
typedef struct statescope_origin { const char* file; int line; const char* reason; } statescope_origin;
]]

local FUNCTIONS = [[
void* statescope_open(const char* name);
void statescope_close(void* m);
int statescope_tick(void);
void statescope_change_at(void* m, int op, const char* state, const void* token, const statescope_origin*);
void statescope_sync_at(void* m, const statescope_entry* bottom_first, size_t count, const statescope_origin*);
void statescope_declare(void* m, int id, const char* state);
void statescope_declare_state(void* m, const char* state);
void statescope_returned_at(void* m, int id, const statescope_origin*);
unsigned statescope_request_at(void* m, int op, const char* state, const statescope_origin*);
void statescope_refused_because(void* m, unsigned request, const char* reason);
void statescope_lifecycle(void* m, const char* state, const void* token, int callback);
void statescope_lifecycle_end(void* m);
void statescope_dispatch(void* m, size_t layer, int phase, double amount);
void statescope_dispatch_end(void* m);
void statescope_watch_number(void* m, const char* state, const char* name, double value);
void statescope_watch_text(void* m, const char* state, const char* name, const char* value);
int statescope_wants_picture(void* m);
void statescope_picture(void* m, const void* pixels, int width, int height, int pitch, int layout);
void statescope_recipe(void* m, const char* name, int (*run)(void*, const char*), void* user);
void statescope_stack_recipe(void* m, int (*run)(void*, const char* const*, size_t, const char*), void* user);
int statescope_start(void* m);
void statescope_poll(void* m);
]]

-- The library of release 0.1.0 lacks these, and they then do nothing.
local NEWER_FUNCTIONS = [[
void statescope_start_only_recipe(void* m, const char* name, int (*run)(void*, const char*), void* user);
int statescope_refuse_recipe(const char* reason);
void statescope_set_shape(void* m, int shape);
void statescope_set_label(void* m, const char* label);
void statescope_set_parent(void* m, void* parent, const char* state);
void statescope_input(const char* text);
void statescope_failed(const char* message);
void statescope_detail(void* m, const char* text);
void statescope_log(const char* text);
void statescope_set_name(const char* game);
const char* statescope_version(void);
]]

local function warn(message)
    io.stderr:write("statescope: ", message, "\n")
end

-- ---- Finding the library ----

local has_ffi, ffi = pcall(require, "ffi")

local function complete(library)
    for name in FUNCTIONS:gmatch("(statescope_[%w_]+)%(") do
        assert(library[name])
    end
    return library
end

local function load_library()
    if os.getenv("STATESCOPE_OFF") == "1" then return nil, "STATESCOPE_OFF is 1" end
    if not has_ffi then return nil, "this Lua has no FFI" end
    -- A module that is reloaded must not define the types again.
    if not pcall(ffi.typeof, "statescope_origin") then ffi.cdef(TYPES .. FUNCTIONS .. NEWER_FUNCTIONS) end

    -- An engine that has the hook linked in shares it with its scripts.
    if pcall(complete, ffi.C) then return ffi.C end

    local function open(name) return complete(ffi.load(name)) end
    local chosen = os.getenv("STATESCOPE_LIBRARY")
    if chosen and chosen ~= "" then
        local ok, result = pcall(open, chosen)
        if ok then return result end
        local why = "STATESCOPE_LIBRARY cannot be used: " .. tostring(result):gsub("^.-:%d+: ", "")
        warn(why)
        return nil, why
    end

    local file = ({ Windows = "statescope.dll", OSX = "libstatescope.0.dylib" })[ffi.os] or "libstatescope.so.0"
    local here = debug.getinfo(1, "S").source:match("^@(.*)[/\\]") or "."
    local names = { file, "statescope" }
    -- An installed module is in PREFIX/share/lua/5.1, and the prefix may be off the loader's path.
    local prefix = here:match("^(.*)/share/lua/5%.1$")
    if prefix then
        table.insert(names, 1, prefix .. "/lib/" .. file)
        table.insert(names, 2, prefix .. "/lib64/" .. file)
    end
    for _, name in ipairs(names) do
        local ok, library = pcall(open, name)
        if ok then return library end
    end
    return nil, file .. " was not found; install it, or set STATESCOPE_LIBRARY to its path"
end

local C, why_not = load_library()

--- Whether calls reach the hook, and the reason if they do not.
statescope.available = C ~= nil
statescope.why_unavailable = why_not

-- ---- Machines that do nothing: all of them without the library, and any once it is closed ----

local Inert = {}
Inert.__index = Inert
for name in ([[close push pop replace switch_base clear change sync declare declare_state refused lifecycle
    lifecycle_end dispatch dispatch_end watch picture recipe stack_recipe poll set_shape set_label
    set_parent detail]]):gmatch("%S+") do
    Inert[name] = function() end
end
function Inert.returned(_, id) return id end
function Inert.request() return 0 end
function Inert.wants_picture() return false end
function Inert.start() return false end
function Inert.start_only_recipe() end

if not C then
    function statescope.open() return setmetatable({}, Inert) end
    function statescope.tick() return true end
    function statescope.input() end
    function statescope.failed() end
    function statescope.log() end
    function statescope.set_name() end
    function statescope.version() return "" end
    function statescope.caller() end
    function statescope.refuse_recipe() return false end
    return statescope
end

local function newer(name, otherwise)
    local found, call = pcall(function() return C[name] end)
    return found and call or otherwise or function() end
end

local set_name = newer("statescope_set_name", function(game)
    pcall(function()
        ffi.cdef 'int statescope_set_variable(const char*, const char*, int) asm("setenv");'
        if game then ffi.C.statescope_set_variable("STATESCOPE_NAME", game, 0) end
    end)
end)

-- Every LÖVE game would otherwise be called "love", and share its saved layout with all the others.
if rawget(_G, "love") then pcall(function() set_name(love.filesystem.getIdentity()) end) end

-- ---- From Lua's values to C's ----

local function name_field(state)
    if type(state.name) == "string" then return state.name end
    if getmetatable(state).__tostring then return tostring(state) end
end

--- nil stays nil. An object goes by its `name` field, else by its __tostring.
local function text(value)
    local kind = type(value)
    if kind == "string" or kind == "nil" then return value end
    if kind == "number" or kind == "boolean" then return tostring(value) end
    local ok, name = pcall(name_field, value)
    return ok and type(name) == "string" and name or "(unnamed)"
end

local function number(value, fallback)
    return value and tonumber(value) or fallback
end

local tokens, token_count = setmetatable({}, { __mode = "k" }), 0

--- Objects are numbered, because an address could come back as another object's.
local function token(state)
    local kind = type(state)
    if kind ~= "table" and kind ~= "userdata" and kind ~= "function" then return nil end
    if not tokens[state] then
        token_count = token_count + 1
        tokens[state] = ffi.cast("const void*", token_count)
    end
    return tokens[state]
end

local files = {}

--- LÖVE names its files from the game's folder, which need not be the current one.
local function file_of(source)
    if not files[source] then
        local path = source:sub(2)
        local love = rawget(_G, "love")
        local folder = love and love.filesystem and love.filesystem.getRealDirectory(path)
        files[source] = folder and folder:gsub("/$", "") .. "/" .. path or path
    end
    return files[source]
end

local origin = ffi.new("statescope_origin")
-- Keeps alive the string that `origin` points to.
local held = {}
local callers = setmetatable({}, { __mode = "k" })

--- For a change that is reported later than it is asked for: an origin that stands for the caller at that level.
function statescope.caller(level)
    local why, caller = {}, nil
    level = number(level, 1)
    repeat
        level = level + 1
        caller = debug.getinfo(level, "Sl")
    until not caller or caller.what ~= "C"
    if caller then callers[why] = caller else why.file = "" end
    return why
end

--- The line that called the method that calls this. `why` is a reason, or { reason =, file =, line =, level = },
--- where level 2 means the caller's caller. It may also be what statescope.caller gave.
local function origin_of(why)
    local file, line, level, reason, caller = nil, 0, 1, why, nil
    if type(why) == "table" then
        file, reason, caller = rawget(why, "file"), rawget(why, "reason"), callers[why]
        line, level = number(rawget(why, "line"), 0), number(rawget(why, "level"), 1)
    end
    if type(file) ~= "string" then
        -- pcall and its like have no file.
        while not caller or caller.what == "C" do
            level = level + 1
            caller = debug.getinfo(level + 1, "Sl")
            if not caller then break end
        end
        file = caller and caller.source:sub(1, 1) == "@" and file_of(caller.source) or nil
        line = file and caller.currentline or 0
    end
    held.reason = text(reason)
    origin.file, origin.line, origin.reason = file, line, held.reason
    return origin
end

-- ---- Machines ----

local Machine = {}
Machine.__index = Machine

--- Each call makes an instance, which is closed by close() or when it is collected.
function statescope.open(name)
    local handle = C.statescope_open(text(name))
    if handle == nil then return setmetatable({}, Inert) end
    return setmetatable({ handle = ffi.gc(handle, C.statescope_close), recipes = {}, names = {}, states = {} }, Machine)
end

function Machine:close()
    C.statescope_close(ffi.gc(self.handle, nil))
    self.handle, self.recipes, self.states = nil, nil, nil
    setmetatable(self, Inert)
end

local set_shape, set_label = newer("statescope_set_shape"), newer("statescope_set_label")
local set_parent, input = newer("statescope_set_parent"), newer("statescope_input")
local failed, detail, log = newer("statescope_failed"), newer("statescope_detail"), newer("statescope_log")
local version = newer("statescope_version", function() return "0.1.0" end)

--- The name under which the game is listed. Call it before the hook starts.
function statescope.set_name(game)
    set_name(text(game))
end

function statescope.version()
    return (ffi.string(version()))
end

local SHAPES = { stack = statescope.STACK, nested = statescope.NESTED, set = statescope.SET }

--- statescope.STACK, NESTED or SET, or its name in small letters. Call it before the machine's first change.
function Machine:set_shape(shape)
    local known = SHAPES[shape] or number(shape)
    if not known and not self.warned_of_shape then
        self.warned_of_shape = true
        warn('unknown shape "' .. (text(shape) or "nil") .. '"; use "stack", "nested" or "set"')
    end
    set_shape(self.handle, known or -1)
end

function Machine:set_label(label)
    set_label(self.handle, text(label))
end

--- This instance lives inside that state of the machine `parent`.
function Machine:set_parent(parent, state)
    if getmetatable(parent) == Machine then set_parent(self.handle, parent.handle, text(state)) end
end

local function change(self, op, state, from)
    self.synced, self.steady_id = nil, nil
    C.statescope_change_at(self.handle, op, text(state), token(state), from)
end

function Machine:push(state, why) change(self, statescope.PUSH, state, origin_of(why)) end
function Machine:pop(why) change(self, statescope.POP, nil, origin_of(why)) end
function Machine:replace(state, why) change(self, statescope.REPLACE, state, origin_of(why)) end
function Machine:switch_base(state, why) change(self, statescope.SWITCH_BASE, state, origin_of(why)) end
function Machine:clear(why) change(self, statescope.CLEAR, nil, origin_of(why)) end

--- Any of the five operations, with the name apart from the object that tells one visit from another.
function Machine:change(op, name, object, why)
    self.synced, self.steady_id = nil, nil
    C.statescope_change_at(self.handle, number(op, -1), text(name), token(object), origin_of(why))
end

--- Reports the whole stack, a list with the bottom first. An unchanged stack allocates nothing.
function Machine:sync(stack, name_of, why)
    if type(stack) ~= "table" then return end
    if type(name_of) ~= "function" then name_of, why = nil, why or name_of end
    local count, names, states = #stack, self.names, self.states
    local same = self.synced == count
    for i = 1, count do
        local state = stack[i]
        local name = text(name_of and name_of(state) or state)
        if names[i] ~= name or not rawequal(states[i], state) then
            same, self.synced, names[i], states[i] = false, nil, name, state
        end
    end
    if same then return end

    for i = #states, count + 1, -1 do names[i], states[i] = nil, nil end
    local entries = ffi.new("statescope_entry[?]", count + 1)
    for i = 1, count do
        entries[i - 1].name, entries[i - 1].token = names[i], token(states[i])
    end
    self.synced, self.steady_id = count, nil
    C.statescope_sync_at(self.handle, entries, count, origin_of(why))
end

function Machine:declare(id, state)
    self.steady_id = nil
    if number(id) then C.statescope_declare(self.handle, number(id), text(state)) end
end

function Machine:declare_state(state)
    C.statescope_declare_state(self.handle, text(state))
end

--- Hands the ID back, so that it can wrap a call.
function Machine:returned(id, why)
    local value = number(id)
    if value then
        -- Looking up the caller is slow, and a repeated ID has no use for it.
        local from = value ~= self.steady_id and origin_of(why) or nil
        self.synced, self.steady_id = nil, value
        C.statescope_returned_at(self.handle, value, from)
    end
    return id
end

-- ---- Optional evidence ----

--- Says which level or which shop the top visit is; nil takes it back.
function Machine:detail(what)
    detail(self.handle, text(what))
end

--- A line on the timeline, made of its arguments as `print` would.
function statescope.log(...)
    local parts = { ... }
    for i = 1, select("#", ...) do
        local ok, part = pcall(tostring, parts[i])
        parts[i] = ok and type(part) == "string" and part or "(unnamed)"
    end
    log(table.concat(parts, "\t"))
end

--- What the player just did, as in "Escape".
function statescope.input(what)
    input(text(what))
end

--- The game is dying of this error, which may be any value: its end is a crash, even through os.exit.
function statescope.failed(problem)
    local ok, message = pcall(tostring, problem)
    failed(problem ~= nil and ok and type(message) == "string" and message or nil)
end

function Machine:request(op, state, why)
    return (C.statescope_request_at(self.handle, number(op, -1), text(state), origin_of(why)))
end

function Machine:refused(request, reason)
    C.statescope_refused_because(self.handle, number(request, 0), text(reason))
end

function Machine:lifecycle(state, callback, object)
    C.statescope_lifecycle(self.handle, text(state), token(object or state), number(callback, -1))
end

function Machine:lifecycle_end()
    C.statescope_lifecycle_end(self.handle)
end

--- `layer` is an index into the stack as Lua counts it: 1 is the bottom.
function Machine:dispatch(layer, phase, amount)
    layer = number(layer, 0)
    if layer >= 1 then C.statescope_dispatch(self.handle, layer - 1, number(phase, -1), number(amount, 1)) end
end

function Machine:dispatch_end()
    C.statescope_dispatch_end(self.handle)
end

--- Sets a value of a state, or of the machine when `state` is nil.
function Machine:watch(state, name, value)
    if type(value) == "number" then
        C.statescope_watch_number(self.handle, text(state), text(name), value)
    else
        C.statescope_watch_text(self.handle, text(state), text(name), text(value) or "nil")
    end
end

function Machine:wants_picture()
    return C.statescope_wants_picture(self.handle) ~= 0
end

--- `pixels` is a string or a pointer.
function Machine:picture(pixels, width, height, pitch, layout)
    width, height, pitch = number(width, 0), number(height, 0), number(pitch, 0)
    if type(pixels) == "string" then
        local row = pitch == 0 and width * 4 or pitch
        -- The hook then turns it down, with a message, like any picture of an impossible size.
        if not (row > 0 and #pixels >= row * (height - 1) + width * 4) then width = 0 end
    elseif type(pixels) ~= "cdata" and type(pixels) ~= "userdata" then
        return
    end
    pcall(C.statescope_picture, self.handle, pixels, width, height, pitch, number(layout, 0))
end

-- ---- Forcing a state ----

-- Recipes by number. The table is weak, so that a machine can be collected even if its recipe refers to it.
local recipes, recipe_count = setmetatable({}, { __mode = "v" }), 0

local function lacking() end
local refuse_recipe = newer("statescope_refuse_recipe", lacking)
local start_only_recipe = newer("statescope_start_only_recipe", C.statescope_recipe)
-- The hook itself prints why the forced start was refused.
local hook_prints_reason = not rawequal(refuse_recipe, lacking) and (os.getenv("STATESCOPE_START") or "") ~= ""

--- In a recipe, `return statescope.refuse_recipe(reason)` is `return false, reason`.
function statescope.refuse_recipe(reason)
    refuse_recipe(text(reason))
    return false
end

local function with_traceback(problem)
    return { message = text(problem) or "nil", traceback = debug.traceback("", 2) }
end

local function run_recipe(user, argument, states, count)
    local recipe = recipes[tonumber(ffi.cast("uintptr_t", user))]
    if not recipe then return statescope.REFUSE end
    local ok, result, reason = xpcall(function()
        if not states then return recipe.run(ffi.string(argument)) end
        local names = {}
        for i = 1, tonumber(count) do names[i] = ffi.string(states[i - 1]) end
        return recipe.run(names, ffi.string(argument))
    end, with_traceback)
    if not ok then
        -- After a stack overflow the handler may not have run.
        local problem = type(result) == "table" and result or { message = text(result), traceback = "" }
        warn("a recipe raised an error: " .. (hook_prints_reason and "" or problem.message) .. problem.traceback)
        result, reason = false, problem.message
    end
    if result == statescope.AGAIN then return statescope.AGAIN end
    hook_prints_reason = false
    if result == false or result == statescope.REFUSE then
        if reason ~= nil then refuse_recipe(text(reason)) end
        return statescope.REFUSE
    end
    return statescope.DONE
end

--- An error must never unwind through the hook, not even one in reporting an error.
local function guarded(...)
    local ok, result = pcall(run_recipe, ...)
    return ok and result or statescope.REFUSE
end

-- LuaJIT has room for few callbacks and never collects them, so all recipes share these two.
local run_named = ffi.cast("int (*)(void*, const char*)", guarded)
local run_stack = ffi.cast("int (*)(void*, const char* const*, size_t, const char*)",
    function(user, states, count, argument) return guarded(user, argument, states, count) end)

local ANY_STACK = {}

--- Returns what to give the hook: the callback and its `user`, or nothing to remove the recipe.
local function keep(self, key, run, callback)
    self.recipes[key] = run and { run = run } or nil
    if not run then return nil, nil end
    recipe_count = recipe_count + 1
    recipes[recipe_count] = self.recipes[key]
    return callback, ffi.cast("void*", recipe_count)
end

--- `run(argument)` returns false and perhaps a reason to refuse, statescope.AGAIN to be called next frame too, or
--- else is done. A nil `run` removes the recipe.
function Machine:recipe(name, run)
    name = text(name)
    if name then C.statescope_recipe(self.handle, name, keep(self, name, run, run_named)) end
end

--- The same for one that works only as the game starts. To the library of 0.1.0 it is an ordinary recipe.
function Machine:start_only_recipe(name, run)
    name = text(name)
    if name then start_only_recipe(self.handle, name, keep(self, name, run, run_named)) end
end

--- `run(names, argument)` reaches any stack of declared states, whose names come bottom first.
function Machine:stack_recipe(run)
    C.statescope_stack_recipe(self.handle, keep(self, ANY_STACK, run, run_stack))
end

--- Where the game would enter its first state: runs the forced start. False: none ran, so start as usual.
function Machine:start()
    return C.statescope_start(self.handle) ~= 0
end

function Machine:poll()
    C.statescope_poll(self.handle)
end

--- Once a frame. False: paused, so skip input and update but keep the window alive.
function statescope.tick()
    return C.statescope_tick() ~= 0
end

-- ---- LÖVE's error screen ----

--- LÖVE looks for its handler when the error comes, and a game may set its own at any time. So the two are kept
--- out of the table, and whoever reads one gets it with the report in front.
local function report_errors(love)
    local handlers, reporting = {}, setmetatable({}, { __mode = "k" })
    local function set(_, name, value)
        if name ~= "errorhandler" and name ~= "errhand" then return rawset(love, name, value) end
        handlers[name] = value
        if not value or reporting[value] then return end
        handlers[name] = function(problem, ...)
            statescope.showing_error = true
            pcall(statescope.failed, problem)
            return value(problem, ...)
        end
        reporting[handlers[name]] = true
    end
    local is_ours = getmetatable(love) == nil
    for _, name in ipairs { "errorhandler", "errhand" } do
        set(love, name, rawget(love, name))
        rawset(love, name, not is_ours and handlers[name] or nil)
    end
    if is_ours then setmetatable(love, { __index = handlers, __newindex = set }) end
end

if type(rawget(_G, "love")) == "table" then report_errors(love) end

-- These three run recipes, and LuaJIT aborts the process when compiled code is called back.
local has_jit, jit = pcall(require, "jit")
if has_jit then
    jit.off(Machine.start)
    jit.off(Machine.poll)
    jit.off(statescope.tick)
end

return statescope
