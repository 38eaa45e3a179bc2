function love.conf(t)
  t.modules.audio = false
  t.window.vsync = 0
end
