function love.conf(t)
  t.window.width, t.window.height, t.window.depth = 320, 240, 24
  t.modules.audio, t.modules.sound = false, false
end
