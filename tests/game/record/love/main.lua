-- Uses what makes a LÖVE game differ from run to run: the clock, the seed, the order of tables, a thread and a sound.
local things, loaded, log, time = {}, nil, {}, 0
local canvas, shader, particles, sound

function love.load()
  for i = 1, 20 do
    things["thing" .. i] = { love.math.random(), love.math.random(), love.math.random() }
    things[{}] = { love.math.random(), 1, 1 }
  end
  canvas = love.graphics.newCanvas(64, 64)
  shader = love.graphics.newShader([[
    extern float time;
    vec4 effect(vec4 color, Image image, vec2 uv, vec2 place) {
      return Texel(image, uv + vec2(0.05 * sin(time * 5.0 + uv.y * 9.0), 0.0)) * color;
    }]])
  particles = love.graphics.newParticleSystem(canvas, 50)
  particles:setParticleLifetime(0.2, 0.5)
  particles:setEmissionRate(60)
  particles:setLinearAcceleration(-900, -900, 900, 900)
  particles:setSizes(0.2)
  sound = love.audio.newSource(love.sound.newSoundData(88200))
  sound:play()
  love.thread.newThread([[
    require("love.timer").sleep(0.1)
    local sum = 0
    for i = 1, 2e7 do sum = sum + i % 7 end
    love.thread.getChannel("loaded"):push(sum)
  ]]):start()
end

function love.keypressed(key) log[#log + 1] = key end
function love.mousepressed(x, y, button) log[#log + 1] = button .. "@" .. x .. "," .. y end

function love.update(dt)
  time = time + dt
  particles:update(dt)
  loaded = loaded or love.thread.getChannel("loaded"):pop()
end

function love.draw()
  canvas:renderTo(function() love.graphics.circle("fill", 32, 32, 10 + 20 * time) end)
  local x = 0
  for _, color in pairs(things) do
    love.graphics.setColor(color)
    love.graphics.rectangle("fill", x, 0, 8, 16)
    x = x + 8
  end
  love.graphics.setColor(1, 1, 1)
  love.graphics.draw(particles, 240, 160)
  shader:send("time", time)
  love.graphics.setShader(shader)
  love.graphics.draw(canvas, 40, 140)
  love.graphics.setShader()
  love.graphics.print(table.concat({ os.date(), tostring(loaded), sound:tell(), table.concat(log, " ") }, "\n"), 8, 24)
end
