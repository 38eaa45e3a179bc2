-- A plasma, a blur and a vignette, each over all 800x600 pixels. With an argument, it quits after that many frames.
local g = love.graphics
local frame, last, first, second, plasma, blur, vignette = 0

function love.load(arguments)
  last = tonumber(arguments[1])
  first, second = g.newCanvas(), g.newCanvas()
  plasma = g.newShader([[
    uniform float time;
    vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
      vec2 p = pixel / 90.0;
      float v = sin(p.x + time) + sin(p.y * 1.3 - time) + sin(length(p - 4.0) * 2.0);
      return vec4(0.5 + 0.5 * cos(v + vec3(0.0, 2.0, 4.0)), 1.0);
    }]])
  blur = g.newShader([[
    vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
      vec4 sum = vec4(0.0);
      for (int i = -4; i <= 4; i++) sum += Texel(image, uv + vec2(float(i) * 1.5 / 800.0, 0.0));
      return sum / 9.0;
    }]])
  vignette = g.newShader([[
    vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
      vec3 texel = Texel(image, uv).rgb;
      float edge = smoothstep(0.3, 0.8, distance(uv, vec2(0.5)));
      return vec4(mix(texel, vec3(dot(texel, vec3(0.3, 0.59, 0.11))), edge) * (1.0 - 0.6 * edge), 1.0);
    }]])
end

function love.update()
  if frame == last then love.event.quit() end
  frame = frame + 1
end

function love.draw()
  plasma:send("time", frame / 60)
  g.setCanvas(first)
  g.setShader(plasma)
  g.rectangle("fill", 0, 0, 800, 600)
  g.setCanvas(second)
  g.setShader(blur)
  g.draw(first)
  g.setCanvas()
  g.setShader(vignette)
  g.draw(second)
  g.setShader()
end
