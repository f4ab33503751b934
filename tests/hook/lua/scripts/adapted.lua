-- Puts the adapter on a strict library: one that starts with a placeholder, and raises errors.
local statescope = require "statescope"

local stack = { setmetatable({}, { __index = function() error("no state yet") end }) }
local library = {}
local function enter(state, ...)
    if state.enter then return state.enter(...) end
end
function library.current() return stack[#stack] end
function library.switch(state, ...)
    stack[#stack] = assert(state)
    return enter(state, ...)
end
function library.push(state, ...)
    stack[#stack + 1] = assert(state)
    return enter(state, ...)
end
function library.pop()
    assert(#stack > 1, "nothing to pop")
    stack[#stack] = nil
end

local given, upvalue, Class = {}, {}, { name = "Room" }
Class.__index = Class
GlobalState = { enter = function(...) return ... end }
package.loaded["states.options"] = {}
local redirect = { name = "Redirect", enter = function() library.switch(upvalue) end }
require("statescope.gamestate").watch(library, { states = { Given = given } })

library.switch(given)
print(library.push(GlobalState, "passed", nil, 3))
library.push(require "states.options")
library.pop()
library.pop()
print(pcall(library.pop))
print((pcall(library.switch, nil)))
statescope.tick()
library.switch(redirect)
library.switch(setmetatable({}, Class))
library.switch(loadstring("return { draw = function() end }", "@states/shop.lua")())
library.push({})
stack[#stack] = nil
library.switch(given)
print((pcall(library.push, { name = "Faulty", enter = error })))
