-- Gives every method every kind of value in every place.
local statescope = require "statescope"

assert(statescope.available)
local broken = setmetatable({}, { __index = error, __tostring = error })
local values = { false, true, 0, -1, 2.5, 1e30, 0 / 0, "", "text", {}, { 1, {} }, broken, print, io.stdout, nil }
local m = statescope.open(broken)
local inert = statescope.open()
inert:close()

local methods = {}
for name in pairs(getmetatable(m)) do
    assert(inert[name], name .. " is missing from a machine that does nothing")
    if name ~= "__index" and name ~= "close" then methods[#methods + 1] = name end
end
table.sort(methods)
math.randomseed(1)
local function any(i) return values[i or math.random(15)] end
for _, name in ipairs(methods) do
    for i = 1, 15 do
        for j = 1, 15 do
            local first = any(i)
            -- These call the game's own function, whose errors are the game's.
            if name ~= "sync" or any(j) ~= print and first ~= broken then m[name](m, first, any(j), any(), any(), any()) end
        end
    end
end
m:picture("too short", 4000, 4000)
print(#methods)
