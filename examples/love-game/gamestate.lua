-- A stack of states in the shape that most LÖVE games use. It knows nothing of StateScope.

local gamestate = {}
local stack = {}

local function tell(state, event, ...)
    if state and state[event] then state[event](state, ...) end
end

function gamestate.current()
    return stack[#stack]
end

function gamestate.push(state, ...)
    local before = stack[#stack]
    stack[#stack + 1] = state
    tell(state, "enter", before, ...)
end

function gamestate.switch(state, ...)
    local before = table.remove(stack)
    tell(before, "leave")
    stack[#stack + 1] = state
    tell(state, "enter", before, ...)
end

function gamestate.pop()
    if #stack < 2 then return end
    tell(table.remove(stack), "leave")
    tell(stack[#stack], "resume")
end

--- Only the top state gets input and time.
function gamestate.send(event, ...)
    tell(stack[#stack], event, ...)
end

function gamestate.draw()
    for _, state in ipairs(stack) do tell(state, "draw") end
end

return gamestate
