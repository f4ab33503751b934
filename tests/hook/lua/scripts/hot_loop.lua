-- A loop that is long compiled by the time a recipe is forced.
local statescope = require "statescope"

local m = statescope.open("screens")
local done, turns = false, 0
m:push("Menu")
m:declare_state("Menu")
m:declare_state("Play")
-- More than LuaJIT has callbacks for.
for i = 1, 5000 do
    m:recipe("play", function(argument) m:switch_base("Play" .. argument) end)
    if i % 1000 == 0 then collectgarbage() end
end
m:recipe("shy", function() return false, "not now" end)
m:recipe("faulty", function() error("no such level") end)
m:recipe("strange", function() error(setmetatable({}, { __tostring = error })) end)
m:recipe("yields", coroutine.yield)
m:recipe("endless", function() local function deeper() return 1 + deeper() end deeper() end)
m:recipe("slow", function()
    turns = turns + 1
    if turns < 3 then return statescope.AGAIN end
    m:push("Turn" .. turns)
end)
m:recipe("once", function()
    m:recipe("once", nil)
    collectgarbage()
    m:pop()
end)
m:recipe("quit", function() done = true end)
m:stack_recipe(function(names, argument)
    m:sync(names)
    m:watch(nil, "argument", argument)
    m:watch("Play", "depth", #names)
end)

local ffi = require "ffi"
ffi.cdef "int usleep(unsigned);"
local function frame(pause)
    statescope.tick()
    m:poll()
    if pause then ffi.C.usleep(1000) end
end
coroutine.wrap(function()
    local count = 0
    while not done do
        count = count + 1
        frame(count > 1000)
    end
end)()
