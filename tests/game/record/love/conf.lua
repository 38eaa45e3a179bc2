function love.conf(t)
  t.window.width, t.window.height = 320, 240
end
