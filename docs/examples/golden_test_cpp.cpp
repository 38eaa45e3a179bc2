// golden_test.c in C++, with no test framework: the same stage, checked against the same golden.
// Run it from the repository's root.
#include <goldframe/goldframe.h>

#include <iostream>
#include <memory>
#include <stdexcept>

namespace
{

// Calls a function whose last argument is a gf_error, and throws its message.
template <typename Function, typename... Arguments> void call(Function function, Arguments... arguments)
{
    gf_error error;
    if (function(arguments..., &error) != GF_OK)
        throw std::runtime_error(error.message);
}

template <typename T> using Owned = std::unique_ptr<T, void (*)(T *)>;

// The same for one that makes something.
template <typename T, typename Function, typename... Arguments>
Owned<T> make(void (*destroy)(T *), Function create, Arguments... arguments)
{
    T *made = nullptr;
    call(create, arguments..., &made);
    return {made, destroy};
}

void addWavingCard(gf_stage *stage)
{
    gf_image *loaded = nullptr;
    gf_node_desc sprite = gf_node_defaults(GF_NODE_SPRITE);
    call(gf_texture_load, "golden/images/card.png", GF_ENGINE_2_0_2, &loaded, &sprite.premultiplied);
    const Owned<gf_image> texture(loaded, gf_image_destroy);
    sprite.image = texture.get();
    gf_node card;
    call(gf_node_create, stage, gf_stage_root(stage), &sprite, &card);

    gf_node_properties properties = gf_node_properties_empty();
    call(gf_node_get_properties, stage, card, &properties);
    properties.position = {120, 80};
    properties.scale = {0.4f, 0.4f, 1};
    call(gf_node_set_properties, stage, card, &properties);

    const auto waves = make(gf_action_destroy, gf_action_parse,
                            R"({"type": "EaseSineInOut", "action": {"type": "Waves", "amplitude": 12}})");
    call(gf_node_run, stage, card, waves.get(), nullptr);
}

} // namespace

int main()
try {
    gf_stage_desc desc = gf_stage_defaults();
    desc.width = 240;
    desc.height = 160;
    const auto stage = make(gf_stage_destroy, gf_stage_create, &desc);
    addWavingCard(stage.get());
    for (int tick = 0; tick <= 45; tick++)
        call(gf_stage_tick, stage.get(), 1.0f / 60);

    const auto list = make(gf_draw_list_destroy, gf_draw_list_create);
    const auto renderer = make(gf_renderer_destroy, gf_renderer_create, nullptr);
    const auto frame = make(gf_image_destroy, gf_image_create, desc.width, desc.height);
    call(gf_stage_draw, stage.get(), list.get());
    call(gf_renderer_draw, renderer.get(), list.get(), frame.get());
    call(gf_image_check_golden, frame.get(), "docs/examples/golden/waving_card.png", nullptr);
    return 0;
} catch (const std::exception &failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
