-- Uses every function and constant of the three Lua modules, and prints what comes back.
local statescope = require "statescope"

print(statescope.available, statescope.why_unavailable)
for name in ([[PUSH POP REPLACE SWITCH_BASE CLEAR ACTIVE TOPMOST OBSCURED INACTIVE INPUT SIMULATE ANIMATE RENDER
    REFUSE DONE AGAIN RGBA BGRA BOTTOM_UP]]):gmatch("%S+") do
    print(name, statescope[name])
end

local screens = statescope.open("screens")
local level = { name = "Level" }
screens:declare_state("Credits")
screens:recipe("go", function(argument) screens:push(argument) end)
screens:stack_recipe(function() return false end)
print(screens:start(), statescope.tick())
screens:switch_base("Menu", "booted")
screens:replace(level)
screens:sync({ level, { id = "Shop" } }, function(state) return state.id end, "paid")
screens:pop({ file = "dialogue.yarn", line = 12, reason = "said goodbye" })
screens:clear()
screens:watch("Map", "zoom", 2)
screens:watch(nil, "hero", "Ada")
screens:refused(screens:request(statescope.PUSH, "Secret"), "locked")
screens:change(statescope.PUSH, "Map", level)
screens:lifecycle("Map", statescope.ACTIVE, level)
screens:lifecycle_end()
statescope.tick()
screens:dispatch(1, statescope.SIMULATE, 0.25)
screens:dispatch_end()
statescope.tick()
print(screens:wants_picture())
screens:picture("\1\2\3\255", 1, 1, 0, statescope.BGRA)

local guard = statescope.open("guard")
guard:declare(1, "Patrol")
print(guard:returned(1, "spawned"))
guard:poll()
guard:close()

local stack, title, pause = {}, {}, {}
local library = {}
function library.current() return stack[#stack] end
function library:switch(state) stack[math.max(#stack, 1)] = state end
function library:push(state) stack[#stack + 1] = state end
function library:pop() stack[#stack] = nil end
local watched = require("statescope.gamestate").watch(library,
    { name = "library", states = { Title = title, Pause = pause }, force = true, methods = true, love = false })
library:switch(title)
library:push(pause)

-- As much of LÖVE as its adapter touches: each pump is then a frame.
love = { handlers = {}, event = { pump = function() print("pumped") end } }
require("statescope.love").watch(watched)
love.event.pump()
library:pop()
watched:close()
screens:close()
