/* draw CASE: an outside program, in C or C++, that draws a case's last captured frame and compares it with its golden.
 */
#include <goldframe/goldframe.h>

#include <stdio.h>

static int complain(const gf_error *error)
{
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

int main(int count, char **words)
{
    gf_error error;
    gf_scene *scene;
    gf_draw_list *list;
    gf_renderer *renderer;
    gf_image *frame;
    if (count != 2)
        return 2;
    if (gf_scene_load(words[1], NULL, &scene, &error))
        return complain(&error);
    size_t capture_count;
    const int *captures = gf_scene_captures(scene, &capture_count);
    char golden[1024];
    snprintf(golden, sizeof golden, "%s/%04d.png", words[1], captures[capture_count - 1]);
    if (gf_draw_list_create(&list, &error) || gf_scene_draw(scene, captures[capture_count - 1], list, &error) ||
        gf_image_create(gf_draw_list_width(list), gf_draw_list_height(list), &frame, &error) ||
        gf_renderer_create(NULL, &renderer, &error) || gf_renderer_draw(renderer, list, frame, &error) ||
        gf_image_check_golden(frame, golden, NULL, &error))
        return complain(&error);
    gf_renderer_destroy(renderer);
    gf_image_destroy(frame);
    gf_draw_list_destroy(list);
    gf_scene_destroy(scene);
    return 0;
}
