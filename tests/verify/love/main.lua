-- Five frames with LÖVE's default shader. With the argument "shader", another one draws a square of 32 pixels, and a
-- second that is then covered. With "border", only textures with a border are drawn, and with "edge" they lack it.
local g = love.graphics
local frame, image, backdrop, trail, ripple = 0

-- LÖVE has no call for a border's colour, or for GL_CLAMP. setWrap leaves the texture bound.
local function give_border(texture, wrap_s, wrap_t)
  local ffi = require("ffi")
  ffi.cdef("void glTexParameteri(int, int, int); void glTexParameterfv(int, int, const float *);")
  local TEXTURE_2D, WRAP_S, WRAP_T, BORDER_COLOR = 0x0DE1, 0x2802, 0x2803, 0x1004
  texture:setWrap("clamp")
  ffi.C.glTexParameteri(TEXTURE_2D, WRAP_S, wrap_s)
  ffi.C.glTexParameteri(TEXTURE_2D, WRAP_T, wrap_t)
  ffi.C.glTexParameterfv(TEXTURE_2D, BORDER_COLOR, ffi.new("float[4]", 0.9, 0.41, 0.1, 0.75))
end

-- Each frame has another pair of wrap modes, on an image and on a canvas, under each filter.
local function draw_borders(texels, has_border)
  local CLAMP, REPEAT, TO_BORDER, TO_EDGE = 0x2900, 0x2901, 0x812D, 0x812F
  local wraps = { { TO_BORDER, TO_BORDER }, { REPEAT, TO_BORDER }, { CLAMP, TO_EDGE }, { TO_BORDER, CLAMP } }
  local plain, canvas = g.newImage(texels), g.newCanvas(32, 32)
  canvas:renderTo(function() g.draw(plain, 0.5, -3, 0.1) end)
  function love.draw()
    for row, texture in ipairs({ plain, canvas }) do
      for column, filter in ipairs({ "linear", "nearest" }) do
        texture:setFilter(filter)
        if has_border then give_border(texture, unpack(wraps[(frame - 1) % 4 + 1])) end
        g.draw(texture, g.newQuad(-5, -4, 44, 40, 32, 32), column * 150 - 130, row * 100 - 95, 0.05, 2.7, 2.2)
        g.flushBatch()
      end
    end
  end
end

function love.load(arguments)
  local texels = love.image.newImageData(32, 32)
  texels:mapPixel(function(x, y) return x / 31, y / 31, (x + y) % 8 / 7, 2 - ((x - 16) ^ 2 + (y - 16) ^ 2) / 128 end)
  image = g.newImage(texels, { mipmaps = true })
  g.setBackgroundColor(0.1, 0.3, 0.5)

  -- One canvas is drawn once, and the other is never cleared.
  backdrop, trail = g.newCanvas(100, 80), g.newCanvas(120, 60)
  g.setCanvas({ backdrop, stencil = true })
  g.stencil(function() g.circle("fill", 50, 40, 35) end, "replace", 1)
  g.setStencilTest("greater", 0)
  g.draw(image, 0, -10, 0, 3)
  g.setStencilTest()
  g.setCanvas()

  if arguments[1] == "border" or arguments[1] == "edge" then draw_borders(texels, arguments[1] == "border") end
  if arguments[1] == "shader" then
    ripple = g.newShader([[
      uniform float ripple_time;
      vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) { return vec4(sin(pixel + ripple_time), 0.0, 1.0); }]])
  end
end

function love.update()
  if frame == 4 then love.event.quit() end
  frame = frame + 1
end

function love.draw()
  g.setCanvas(trail)
  g.draw(image, frame * 15, 10 + frame * 2.3)
  g.setCanvas()
  g.draw(backdrop, 5, 5)
  g.draw(trail, 110.5, 30.25)
  g.print("frame " .. frame, 120, 8, 0.1)
  g.draw(image, 270, 40, frame, 1.5, 1.5, 16, 16)

  for i, mode in ipairs({ "add", "subtract", "multiply", "lighten", "darken", "screen" }) do
    g.setBlendMode(mode, "premultiplied")
    g.draw(image, i * 36 - 30, 95)
  end
  g.setBlendMode("alpha")
  g.setColorMask(true, false, true, true)
  g.setScissor(230, 100, 50, 20)
  g.circle("fill", 250, 115, 25)
  g.setScissor()
  g.setColorMask()

  g.stencil(function() g.polygon("fill", 20, 140, 90, 150 + frame, 40, 200) end, "increment")
  g.setStencilTest("equal", 1)
  g.setColor(1, 0.5, 0.2, 0.7)
  g.rectangle("fill", 10, 150, 90, 40)
  g.setStencilTest()
  g.setColor(1, 1, 1)
  g.line(110, 150, 160, 180 + frame, 200, 140)
  g.setPointSize(frame)
  g.points(220, 150, 230.3, 154.6, 240.5, 158.5)
  g.setPointSize(1)
  g.points(260.05, 150.05, 265.95, 150.95)
  g.setPointSize(0.5)
  g.points(270, 150, 275.9, 150.1, 280.5, 150.5)

  if ripple then
    ripple:send("ripple_time", frame)
    g.setShader(ripple)
    g.rectangle("fill", 220, 170, 32, 32)
    g.rectangle("fill", 270, 170, 32, 32)
    g.setShader()
    g.rectangle("fill", 268, 168, 36, 36)
  end
end
