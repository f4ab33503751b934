-- Starfall: catch the falling stars. Every line that concerns StateScope is in this file.

local gamestate = require "gamestate"
local states = require "states"
local statescope = require "statescope"

-- This one call is all that watching, stepping and forcing any stack take.
local screens = require("statescope.gamestate").watch(gamestate, { states = states, force = true, level = "Play" })

-- A recipe of the game's own, forced as level=3.
screens:recipe("level", function(argument)
    local level = tonumber(argument)
    if not level or level < 1 or level > 99 then return false, "the levels are 1 to 99" end
    gamestate.pop()
    gamestate.switch(states.Play, level)
end)

function love.load()
    love.graphics.setBackgroundColor(0.05, 0.07, 0.16)
    love.graphics.setNewFont(18)
    if not screens:start() then gamestate.switch(states.Title) end
end

function love.update(seconds)
    gamestate.send("update", seconds)
    if gamestate.current() == states.Play then screens:detail(states.Play.level) end
    screens:watch("Play", "score", states.Play.score or 0)
    screens:watch("Play", "level", states.Play.level or 0)
end

function love.keypressed(key)
    statescope.input(key)
    gamestate.send("keypressed", key)
end

love.draw = gamestate.draw
