-- States whose callbacks change the stack at random, or raise errors. The library calls them in hump's order,
-- and prints each change at the moment that it makes it.
local stack, ready, library = {}, {}, {}

local function made(kind)
    local names = {}
    for i, state in ipairs(stack) do names[i] = state.name end
    print(kind .. " " .. table.concat(names, "/"))
end

local function tell(state, callback)
    if state and state[callback] then state[callback](state) end
end

local function arrive(state, on_top)
    if not ready[state] then tell(state, "init") end
    ready[state] = true
    on_top = on_top or #stack == 0
    stack[on_top and #stack + 1 or #stack] = state
    made(on_top and "push" or "replace")
    tell(state, "enter")
end

function library.current() return stack[#stack] end
function library.push(state) arrive(state, true) end
function library.switch(state)
    tell(stack[#stack], "leave")
    arrive(state, false)
end
function library.pop()
    assert(#stack > 1)
    local gone = table.remove(stack)
    made("pop")
    tell(gone, "leave")
    tell(stack[#stack], "resume")
end

require("statescope.gamestate").watch(library)
math.randomseed(7)

local states, budget = {}, 0

local function change()
    local verb = ({ "switch", "switch", "push", "pop", "pop" })[math.random(5)]
    library[verb](states[math.random(4)])
end

local function callback()
    while budget > 0 and math.random(2) == 1 do
        budget = budget - 1
        local deed = math.random(8)
        if deed == 1 then error("the game's own") elseif deed == 2 then pcall(change) else change() end
    end
end

local function new_state(name)
    local class = {}
    local state = setmetatable({ name = name }, { __index = class })
    for _, key in ipairs { "init", "enter", "leave", "resume" } do
        local home = ({ state, class })[math.random(3)]
        if home then home[key] = callback end
    end
    return state
end

for round = 1, 1000 do
    states[round % 4 + 1] = new_state("S" .. round)
    budget = 4
    if round >= 4 then pcall(change) end
    budget = 0
    while #stack > 5 do library.pop() end
end
