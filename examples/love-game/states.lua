-- The game's four states.

local gamestate = require "gamestate"

local WIDTH, HEIGHT, GROUND, BASKET = 640, 360, 330, 44

local Title, Play, Pause, GameOver = {}, {}, {}, {}

local function banner(heading, hint)
    love.graphics.setColor(1, 0.85, 0.35)
    love.graphics.printf(heading, 0, 120, WIDTH / 2, "center", 0, 2)
    love.graphics.setColor(1, 1, 1)
    love.graphics.printf(hint, 0, 190, WIDTH, "center")
end

function Title:keypressed(key)
    if key == "return" then gamestate.switch(Play) end
    if key == "escape" then love.event.quit() end
end

function Title:draw()
    banner("Starfall", "Enter plays, the arrows move, P pauses, Escape quits")
end

function Play:enter(_, level)
    self.level, self.score, self.lives = tonumber(level) or 1, 0, 3
    self.x, self.stars, self.next_star = WIDTH / 2, {}, 0
end

function Play:land(star)
    if math.abs(star.x - self.x) > BASKET then
        self.lives = self.lives - 1
        return
    end
    self.score = self.score + 1
    if self.score % 10 == 0 then self.level = self.level + 1 end
end

function Play:update(seconds)
    local direction = (love.keyboard.isDown("right") and 1 or 0) - (love.keyboard.isDown("left") and 1 or 0)
    self.x = math.max(BASKET, math.min(WIDTH - BASKET, self.x + direction * 420 * seconds))

    self.next_star = self.next_star - seconds
    if self.next_star <= 0 then
        self.next_star = 1.5
        table.insert(self.stars, { x = love.math.random(20, WIDTH - 20), y = 0 })
    end
    for _, star in ipairs(self.stars) do
        star.y = star.y + (70 + 20 * self.level) * seconds
    end
    if self.stars[1].y >= GROUND then self:land(table.remove(self.stars, 1)) end
    if not self.stars[1] then self.next_star = 0 end
    if self.lives == 0 then gamestate.switch(GameOver, self.score) end
end

function Play:keypressed(key)
    if key == "p" or key == "escape" then gamestate.push(Pause) end
end

function Play:draw()
    love.graphics.setColor(1, 0.85, 0.35)
    for _, star in ipairs(self.stars) do
        love.graphics.circle("fill", star.x, star.y, 9, 5)
    end
    love.graphics.setColor(0.4, 0.8, 1)
    love.graphics.rectangle("fill", self.x - BASKET, GROUND, 2 * BASKET, 12, 6)
    love.graphics.setColor(1, 1, 1)
    love.graphics.print(("Level %d   Score %d   Lives %d"):format(self.level, self.score, self.lives), 12, 10)
end

function Pause:keypressed(key)
    if key == "p" or key == "escape" then gamestate.pop() end
    if key == "q" then
        gamestate.pop()
        gamestate.switch(Title)
    end
end

function Pause:draw()
    love.graphics.setColor(0, 0, 0, 0.6)
    love.graphics.rectangle("fill", 0, 0, WIDTH, HEIGHT)
    banner("Paused", "P goes on, Q gives up")
end

function GameOver:enter(_, score)
    self.score = tonumber(score) or 0
end

function GameOver:keypressed(key)
    if key == "return" then gamestate.switch(Title) end
end

function GameOver:draw()
    banner("Game over", ("You caught %d. Press Enter"):format(self.score))
end

return { Title = Title, Play = Play, Pause = Pause, GameOver = GameOver }
