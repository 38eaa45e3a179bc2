-- A game that blends in linear light. It draws tiles from an array image into two canvases at once, adds one to the
-- other as a glow, and grades the colours through a volume image.
local g = love.graphics
local frame = 0
local tiles, batch, grades, scene, glow, split, grade

local function picture(side, paint)
  local data = love.image.newImageData(side, side)
  data:mapPixel(function(x, y) return paint(x / (side - 1), y / (side - 1)) end)
  return data
end

function love.load()
  assert(g.isGammaCorrect())
  local layers, slices = {}, {}
  for i = 1, 8 do
    layers[i] = picture(32, function(x, y) return x, i / 8, y, 1 - x * y end)
    slices[i] = picture(8, function(x, y) return y, x * x, 1 - i / 8, 1 end)
  end
  tiles = g.newArrayImage(layers, {mipmaps = true})
  grades = g.newVolumeImage(slices)
  batch = g.newSpriteBatch(tiles)
  for i = 0, 39 do
    batch:addLayer(i % 8 + 1, i % 10 * 32, math.floor(i / 10) * 32, 0, i < 30 and 1 or 0.25)
  end
  scene, glow = g.newCanvas(), g.newCanvas(320, 240, {mipmaps = "auto"})
  split = g.newShader([[
    uniform ArrayImage MainTex;
    void effect() {
      vec4 texel = Texel(MainTex, VaryingTexCoord.xyz) * VaryingColor;
      love_Canvases[0] = texel;
      love_Canvases[1] = vec4(max(texel.rgb - 0.5, 0.0), texel.a);
    }]])
  grade = g.newShader([[
    uniform VolumeImage grades;
    vec4 effect(vec4 color, Image image, vec2 place, vec2 pixel) { return Texel(grades, Texel(image, place).rgb); }]])
  grade:send("grades", grades)
end

function love.draw()
  g.setCanvas(scene, glow)
  g.clear({0.1, 0.2, 0.3, 1}, {0, 0, 0, 1})
  g.setShader(split)
  g.draw(batch, frame, 0)
  g.setShader()
  g.setCanvas(scene)
  g.setBlendMode("add")
  g.draw(glow, 0, 120, 0, 0.5)
  g.setBlendMode("alpha")
  g.drawLayer(tiles, 3, 200, 140, frame / 10, 2)
  g.setCanvas()
  g.draw(scene)
  g.setShader(grade)
  g.draw(scene, 160, 0, 0, 0.5)
  g.setShader()
  g.setColor(1, 0.8, 0.2, 0.6)
  g.circle("fill", 60, 200, 30)
  g.print("linear light " .. frame, 100, 210)
  g.setColor(1, 1, 1)
  frame = frame + 1
  if frame == tonumber(arg[2]) then love.event.quit() end
end
