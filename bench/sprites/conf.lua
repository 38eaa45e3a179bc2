function love.conf(t)
  t.modules.audio = false
  if arg[2] == "large" then t.window.width, t.window.height = 1920, 1080 end
  t.window.vsync = 0
end
