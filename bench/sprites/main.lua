-- 300 turning sprites and a line of text, at 800x600, or with "large" at 1920x1080. Given a number, it quits after that many frames.
local image, sprites, frame, last = nil, {}, 0, nil

function love.load(arguments)
  last = tonumber(arguments[#arguments])
  local texels = love.image.newImageData(64, 64)
  texels:mapPixel(function(x, y) return x / 63, y / 63, 1, 1.3 - ((x - 32) ^ 2 + (y - 32) ^ 2) / 800 end)
  image = love.graphics.newImage(texels)
  local width, height = love.graphics.getDimensions()
  for i = 1, 300 do
    sprites[i] = { x = love.math.random(width), y = love.math.random(height), spin = love.math.random() * 4 }
  end
end

function love.update()
  if frame == last then love.event.quit() end
  frame = frame + 1
end

function love.draw()
  for _, sprite in ipairs(sprites) do
    love.graphics.draw(image, sprite.x, sprite.y, sprite.spin * frame / 60, 0.5, 0.5, 32, 32)
  end
  love.graphics.print("frame " .. frame, 10, 10)
end
