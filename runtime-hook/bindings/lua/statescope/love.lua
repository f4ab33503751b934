-- Pausing, stepping and pictures for a LÖVE game, whose main loop stays as it is.
--
--     require("statescope.love").watch(machine)

local statescope = require((...):match("^(.*)[./]love$"))

-- While the game is paused these are dropped.
local PRESSES = [[keypressed textinput textedited mousepressed mousemoved wheelmoved touchpressed touchmoved
    joystickpressed joystickaxis joystickhat gamepadpressed gamepadaxis]]
-- These wait for the next frame that runs, so that no key sticks and a click on the inspector changes no state.
local RELEASES = "keyreleased mousereleased touchreleased joystickreleased gamepadreleased focus"

local running = true
local waiting = {}
local pictured = setmetatable({}, { __mode = "k" })
local gates = setmetatable({}, { __mode = "k" })

local function gate(callback)
    local function gated(...)
        if running then return callback(...) end
    end
    gates[gated] = true
    return gated
end

local function postpone(callback)
    return function(...)
        if running then return callback(...) end
        waiting[#waiting + 1] = { callback = callback, count = select("#", ...), ... }
    end
end

local function wrap_handlers(names, wrap)
    for name in names:gmatch("%S+") do
        local handler = rawget(love.handlers, name)
        if handler then love.handlers[name] = wrap(handler) end
    end
end

local function take_picture(machine)
    love.graphics.captureScreenshot(function(image)
        -- The frame that was drawn since may have changed the state.
        if machine:wants_picture() then machine:picture(image:getPointer(), image:getDimensions()) end
        image:release()
    end)
end

local function begin_frame()
    -- The error screen has a loop of its own, whose turns are not the game's frames.
    if statescope.showing_error then
        running = true
        return
    end
    running = statescope.tick()
    -- Games and libraries set love.update at any time, as hump's registerEvents does.
    if love.update and not gates[love.update] then love.update = gate(love.update) end
    if not running then return end

    while waiting[1] do
        local event = table.remove(waiting, 1)
        event.callback(unpack(event, 1, event.count))
    end
    if love.graphics and love.graphics.captureScreenshot and love.graphics.isActive() then
        for machine in pairs(pictured) do
            if machine:wants_picture() then take_picture(machine) end
        end
    end
end

local installed = false

local adapter = {}

--- From now on each turn of the main loop is a frame. `machine`, if given, gets pictures of its states.
function adapter.watch(machine)
    if not statescope.available then return end
    if machine then pictured[machine] = true end
    if installed then return end
    installed = true

    wrap_handlers(PRESSES, gate)
    wrap_handlers(RELEASES, postpone)
    -- Every main loop begins with this call, even a game's own love.run.
    local pump = love.event.pump
    love.event.pump = function(...)
        begin_frame()
        return pump(...)
    end
end

return adapter
