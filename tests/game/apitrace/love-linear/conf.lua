function love.conf(t)
  t.window.width, t.window.height = 320, 240
  t.gammacorrect = true
  t.modules.audio, t.modules.sound = false, false
end
