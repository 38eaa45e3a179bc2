/* A comparison's results, as text and as JSON. */
#include "tools/diff/diff.h"

#include "file/codec/png/profile.h"
#include "file/io/number.h"
#include "file/io/shell.h"
#include "file/json/json_write.h"
#include "tools/output/terminal.h"

static void describe_profiles(const char *const paths[2], gf_buffer *out)
{
    const gf_color_profile profiles[2] = {gf_color_profile_of(paths[0]), gf_color_profile_of(paths[1])};
    for (int i = 0; i < 2; i++)
        if (profiles[i].text[0] && strcmp(profiles[0].text, profiles[1].text) != 0)
            gf_buffer_printf(out, "; the %s picture has %s, so its colours may have been converted",
                             i ? "second" : "first", profiles[i].text);
}

void gf_diff_describe(const gf_diff *diff, size_t index, gf_buffer *out)
{
    const gf_diff_result *result = &diff->results[index];
    if (result->compared) {
        gf_file_comparison_describe(&result->comparison, out);
        if (!result->comparison.matches && result->comparison.pixels.counted)
            describe_profiles(diff->pairs[index].paths, out);
    } else if (result->error) {
        gf_buffer_printf(out, "not compared: %s", result->error->message);
    } else {
        gf_buffer_add_text(out, "only in");
        gf_shell_add_word(out, diff->inputs[diff->pairs[index].paths[1] != NULL]);
    }
}

void gf_diff_write_text(const gf_diff *diff, gf_buffer *out)
{
    for (size_t i = 0; i < diff->count; i++) {
        if (diff->of_folders ? gf_diff_matches(&diff->results[i]) : !diff->results[i].compared)
            continue;
        gf_buffer line = {0};
        if (diff->of_folders) {
            gf_shell_add_word(&line, diff->pairs[i].name);
            gf_buffer_add_text(&line, ": ");
        }
        gf_diff_describe(diff, i, &line);
        gf_buffer_printf(out, "%s\n", gf_buffer_text(&line));
        out->failed |= line.failed;
        gf_buffer_free(&line);
    }
    if (diff->of_folders)
        gf_buffer_printf(out, "%s%zu of %zu pictures match%s\n",
                         gf_style(stdout, diff->matching < diff->count ? GF_STYLE_RED : GF_STYLE_GREEN), diff->matching,
                         diff->count, gf_style(stdout, GF_STYLE_PLAIN));
}

static void write_comparison(const gf_file_comparison *whole, gf_buffer *out)
{
    const gf_comparison *c = &whole->pixels;
    gf_buffer_printf(out, ",\"size_a\":[%d,%d],\"size_b\":[%d,%d]", c->width, c->height, c->actual_width,
                     c->actual_height);
    if (whole->frames[0] > 1 || whole->frames[1] > 1)
        gf_buffer_printf(out, ",\"frames_a\":%d,\"frames_b\":%d,\"bad_frames\":%d,\"frame\":%d", whole->frames[0],
                         whole->frames[1], whole->bad_frames, whole->frame);
    if (whole->mistimed_frame >= 0)
        gf_buffer_printf(out, ",\"mistimed_frame\":%d", whole->mistimed_frame);
    if (c->same_size)
        gf_buffer_printf(out, ",\"pixels\":%lld,\"max_diff\":%d,\"mean_error\":%s", (long long)c->counted, c->largest,
                         gf_double_text(whole->mean_error).text);
    if (whole->deep.largest)
        gf_buffer_printf(out, ",\"max_diff_16\":%d", whole->deep.largest);
    if (c->counted)
        gf_buffer_printf(out, ",\"transparent_pixels\":%lld,\"box\":[%d,%d,%d,%d]", (long long)c->transparent, c->box.x,
                         c->box.y, c->box.width, c->box.height);
}

static void write_pair(const gf_picture_pair *pair, const gf_diff_result *result, gf_buffer *out)
{
    const char *const texts[][2] = {{"a", pair->paths[0]}, {"b", pair->paths[1]}, {"difference", result->difference}};
    gf_json_write_comma(out);
    gf_buffer_printf(out, "{\"matches\":%s", gf_diff_matches(result) ? "true" : "false");
    for (size_t i = 0; i < GF_COUNT(texts); i++) {
        gf_json_write_key(out, texts[i][0]);
        gf_json_write_string(out, texts[i][1]);
    }
    if (result->error) {
        gf_json_write_text_member(out, "error", result->error->message);
    }
    if (result->compared)
        write_comparison(&result->comparison, out);
    gf_buffer_add_text(out, "}");
}

void gf_diff_write_json(const gf_diff *diff, gf_buffer *out)
{
    gf_buffer_printf(out, "{\"version\":1,\"matches\":%s,\"pictures\":[",
                     diff->matching < diff->count ? "false" : "true");
    for (size_t i = 0; i < diff->count; i++)
        write_pair(&diff->pairs[i], &diff->results[i], out);
    gf_buffer_add_text(out, "]}\n");
}
