#include "support/cases.h"

#include "support/pictures.h"

static const char scene[] =
    "{\"size\": [96, 64], \"frames\": 30, \"capture\": [0, 10, 20, 29], \"projection\": \"2d\",\n"
    " \"background\": [30, 45, 70, 255],\n"
    " \"nodes\": [\n"
    "  {\"name\": \"stage\",\n"
    "   \"children\": [{\"name\": \"card\", \"type\": \"sprite\", \"image\": \"card.png\", \"position\": [32, 32]}]},\n"
    "  {\"name\": \"badge\", \"type\": \"sprite\", \"image\": \"badge.png\", \"position\": [80, 50]},\n"
    "  {\"type\": \"color\", \"color\": [200, 160, 60], \"size\": [8, 8], \"position\": [70, 28]},\n"
    "  {\"name\": \"arm\", \"type\": \"model\", \"file\": \"arm.gfrig\", \"position\": [66, 6]}],\n"
    " \"events\": [\n"
    "  {\"frame\": 2, \"node\": \"stage\", \"call\": \"run\", \"action\":\n"
    "   {\"type\": \"Waves\", \"duration\": 1, \"grid\": [6, 4], \"waves\": 2, \"amplitude\": 3}},\n"
    "  {\"frame\": 2, \"node\": \"arm\", \"call\": \"run\", \"action\": {\"type\": \"Animate3D\"}}]}\n";

static const char rig[] = "{\"format\": \"gfrig\", \"version\": 1,\n"
                          " \"bones\": [{\"name\": \"upper\", \"length\": 12}, {\"name\": \"lower\", \"parent\": "
                          "\"upper\", \"length\": 12}],\n"
                          " \"meshes\": [{\"faces\": [[0, 1, 2, 3], [4, 5, 6, 7]], \"vertices\": [\n"
                          "  {\"position\": [0, -3, 0], \"weights\": {\"upper\": 1}}, {\"position\": [11, -3, 0], "
                          "\"weights\": {\"upper\": 1}},\n"
                          "  {\"position\": [11, 3, 0], \"weights\": {\"upper\": 1}}, {\"position\": [0, 3, 0], "
                          "\"weights\": {\"upper\": 1}},\n"
                          "  {\"position\": [14, -3, 0], \"weights\": {\"lower\": 1}}, {\"position\": [24, -3, 0], "
                          "\"weights\": {\"lower\": 1}},\n"
                          "  {\"position\": [24, 3, 0], \"weights\": {\"lower\": 1}}, {\"position\": [14, 3, 0], "
                          "\"weights\": {\"lower\": 1}}]}],\n"
                          " \"clips\": [{\"name\": \"bend\", \"keys\": {\"lower\": [\n"
                          "  {\"time\": 0}, {\"time\": 0.5, \"rotation\": {\"angle\": 40}}]}}]}\n";

/* Opaque, far from black and white, and with no two neighbours alike. */
static void write_art(const char *folder, const char *name, int side)
{
    gf_image *art;
    assert_ok(gf_image_create(side, side, &art, &test_error));
    uint64_t random = (uint64_t)side;
    for (size_t i = 0; i < gf_image_bytes(art); i++)
        art->pixels[i] = (uint8_t)(i % 4 == 3 ? 255 : test_random_int(&random, 60, 220));
    test_save_picture(folder, name, art);
    gf_image_destroy(art);
}

const char *test_case(const char *folder, const char *name)
{
    const char *path = test_format("%s/golden/%s", folder, name);
    test_write_text(path, "scene.json", scene);
    test_write_text(path, "arm.gfrig", rig);
    write_art(path, "card.png", 48);
    write_art(path, "badge.png", 16);
    return path;
}

const char *test_blessed(const char *name)
{
    const char *folder = test_folder();
    test_case(folder, name);
    assert_exit(test_run_in(folder, "goldframe check --update"), 0);
    return folder;
}

void test_edit(const char *folder, const char *file, const char *from, const char *to)
{
    const char *text = test_read(test_format("%s/%s", folder, file), NULL);
    assert_contains(text, from);
    const char *found = strstr(text, from);
    test_write_text(folder, file, test_format("%.*s%s%s", (int)(found - text), text, to, found + strlen(from)));
}

test_output test_run_in(const char *folder, const char *format, ...)
{
    char command[8192];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    assert_in_range(length, 1, sizeof command - 1);
    return test_run("cd '%s' || exit 99; %s", folder, command);
}

const char *test_stamp(const char *folder)
{
    return test_run_in(folder, "find . -type f -printf '%%p %%i %%s %%T@\\n' | sort").out;
}

const json_t *test_json(const char *text)
{
    static json_t *tree;
    json_decref(tree);
    json_error_t error;
    tree = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!tree)
        fail_msg("line %d: %s, in: %s", error.line, error.text, text);
    return tree;
}
