-- The window, and where StateScope's modules are. A real game would keep a copy of them among its own files.

local here = love.filesystem.getSource()
local share = here:match("^(.*)/statescope/love%-game/?$")
package.path = (share and share .. "/lua/5.1" or here .. "/../../runtime-hook/bindings/lua") .. "/?.lua;" .. package.path

function love.conf(settings)
    settings.window.title = "Starfall"
    settings.window.width, settings.window.height = 640, 360
    settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
end
