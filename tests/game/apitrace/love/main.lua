-- Three frames with sprites, text, a canvas, a stencil, meshes, instances, particles, lines, points and shaders.
local g = love.graphics
local frame, image, canvas, mesh, particles, wave, shift = 0

function love.load()
  local texels = love.image.newImageData(32, 32)
  texels:mapPixel(function(x, y) return x / 31, y / 31, (x + y) % 8 / 7, 2 - ((x - 16) ^ 2 + (y - 16) ^ 2) / 128 end)
  image = g.newImage(texels, { mipmaps = true })
  canvas = g.newCanvas(80, 60)
  mesh = g.newMesh({ { 0, 0, 0, 0, 1, 0, 0 }, { 24, 2, 1, 0 }, { 26, 24, 1, 1 }, { 1, 22, 0, 1 } }, "fan")
  mesh:setTexture(image)
  mesh:attachAttribute("Shift", g.newMesh({ { "Shift", "float", 2 } }, { { 0, 0 }, { 30, 5 }, { 60, -5 } }), "perinstance")
  shift = g.newShader("attribute vec2 Shift; vec4 position(mat4 m, vec4 v) { v.xy += Shift; return m * v; }")
  wave = g.newShader([[
    uniform float time;
    vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
      vec4 texel = Texel(image, uv + vec2(0.05 * sin(uv.y * 20.0 + time), 0.0));
      if (texel.a < 0.1) discard;
      return texel.gbra * (0.7 + 0.3 * sin(pixel.y * 0.5));
    }]])
  particles = g.newParticleSystem(image, 60)
  particles:setEmissionRate(200)
  particles:setParticleLifetime(1)
  particles:setSpeed(40, 160)
  particles:setSpread(6.3)
  particles:setSizes(0.5, 0.1)
end

function love.update()
  if frame == 2 then love.event.quit() end
  frame = frame + 1
  particles:update(0.1)
end

function love.draw()
  g.setCanvas({ canvas, stencil = true })
  g.stencil(function() g.circle("fill", 40, 30, 25) end, "replace", 1)
  g.setStencilTest("greater", 0)
  g.draw(image, frame * 12, 10)
  g.setStencilTest()
  g.setCanvas()
  g.draw(canvas, 5, 5)
  g.print("frame " .. frame, 100, 10, 0.1)
  g.draw(image, 200, 10, frame, 0.4)
  g.setBlendMode("add")
  g.draw(particles, 250, 90)
  g.setBlendMode("alpha")
  g.line(10, 100, 60, 130 + frame, 100, 90)
  g.setPointSize(frame)
  g.points(120, 100, 130.3, 104.6, 140.5, 108.5)
  g.setScissor(20, 150, 200, 60)
  wave:send("time", frame)
  g.setShader(wave)
  g.draw(image, 10, 140, 0, 3)
  g.setShader(shift)
  g.drawInstanced(mesh, 3, 140, 160)
  g.setShader()
  g.setScissor()
end
