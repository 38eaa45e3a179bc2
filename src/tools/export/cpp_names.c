#include "tools/export/cpp_names.h"

#include "file/json/json_write.h"

#include <stdio.h>

enum { LONGEST_VARIABLE = 64 };

/* Keywords, common macros in lower case, and what the exported code itself uses. */
static const char reserved[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl"
    " concept const const_cast consteval constexpr constinit continue co_await co_return co_yield decltype default "
    "delete"
    " do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable"
    " namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast"
    " requires return short signed sizeof static static_assert static_cast struct switch template this thread_local "
    "throw"
    " true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq"
    " errno linux unix i386 near far small interface stdin stdout stderr"
    " ccp ccg ccBezierConfig kCCDirectorProjection2D next modelFile sceneCamera runningScene eachMesh ";

static bool is_free(const char *variable)
{
    static const char *const numbered[] = {"node", "action", "points", "animation", "curve", "nameOfClip"};
    for (size_t i = 0; i < GF_COUNT(numbered); i++) {
        size_t length = strlen(numbered[i]);
        if (strncmp(variable, numbered[i], length) == 0 && variable[length] >= '0' && variable[length] <= '9')
            return false;
    }
    char spaced[LONGEST_VARIABLE + 3];
    (void)snprintf(spaced, sizeof spaced, " %s ", variable);
    return *variable >= 'a' && *variable <= 'z' && !strstr(reserved, spaced);
}

/* Empty if the name gives none. It begins in lower case, so as to hide none of the engine's classes and macros. */
static const char *variable_like(gf_arena *arena, const char *name)
{
    char text[LONGEST_VARIABLE + 1] = "";
    for (size_t length = 0; *name && length < LONGEST_VARIABLE; name++) {
        char lower = (char)(*name | ' ');
        if ((lower >= 'a' && lower <= 'z') || (*name >= '0' && *name <= '9')) {
            text[length] = (char)(length ? *name : lower);
            length++;
        } else if (length && text[length - 1] != '_') {
            text[length++] = '_';
        }
    }
    return is_free(text) ? gf_arena_string(arena, text) : "";
}

static const char *name_of(const gf_cpp_node *node)
{
    const gf_json *name = gf_json_find(node->json, "name");
    return gf_json_is(name, GF_JSON_STRING) ? name->string : "";
}

/* Only counts them while there is no room. */
static void collect(gf_cpp_names *names, const gf_json *list, gf_cpp_node *parent)
{
    for (size_t i = 0; gf_json_item(list, i); i++) {
        gf_cpp_node *node = names->nodes ? &names->nodes[names->count] : NULL;
        names->count++;
        if (node)
            *node = (gf_cpp_node){.json = gf_json_item(list, i), .parent = parent, .index = i};
        collect(names, gf_json_find(gf_json_item(list, i), "children"), node);
    }
}

bool gf_cpp_names_make(gf_cpp_names *names, const gf_json *scene)
{
    *names = (gf_cpp_names){0};
    collect(names, gf_json_find(scene, "nodes"), NULL);
    size_t count = names->count;
    gf_name_entry *wanted = gf_arena_alloc(&names->arena, count + 1, sizeof *wanted);
    names->by_name = gf_arena_alloc(&names->arena, count + 1, sizeof *names->by_name);
    names->nodes = gf_arena_alloc(&names->arena, count + 1, sizeof *names->nodes);
    if (!wanted || !names->by_name || !names->nodes)
        return false;
    names->count = 0;
    collect(names, gf_json_find(scene, "nodes"), NULL);
    for (size_t i = 0; i < count; i++) {
        names->by_name[i] = (gf_name_entry){name_of(&names->nodes[i]), i};
        wanted[i] = (gf_name_entry){variable_like(&names->arena, names->by_name[i].name), i};
        names->nodes[i].variable = wanted[i].name;
        if (!wanted[i].name)
            return false;
    }
    gf_names_sort(names->by_name, count);
    gf_names_sort(wanted, count);
    for (size_t i = 0; i < count; i++) {
        gf_cpp_node *node = &names->nodes[i];
        size_t owner = gf_names_find(names->by_name, count, node->variable);
        if (*node->variable && i == (owner == SIZE_MAX ? gf_names_find(wanted, count, node->variable) : owner))
            continue;
        node->variable = gf_arena_printf(&names->arena, "node%zu", i + 1);
        if (!node->variable)
            return false;
    }
    return true;
}

gf_cpp_node *gf_cpp_node_named(const gf_cpp_names *names, const gf_json *name)
{
    return &names->nodes[gf_names_find(names->by_name, names->count, name->string)];
}

static void add_pointer(gf_buffer *out, const gf_cpp_node *node)
{
    if (node->parent)
        add_pointer(out, node->parent);
    gf_buffer_printf(out, "/%s/%zu", node->parent ? "children" : "nodes", node->index);
}

const char *gf_cpp_variable(gf_cpp_node *node, gf_buffer *statements)
{
    if (!node->is_explained && strcmp(node->variable, name_of(node)) != 0) {
        gf_buffer_printf(statements, "// %s is the node ", node->variable);
        if (*name_of(node))
            gf_json_write_string(statements, name_of(node));
        else
            add_pointer(statements, node);
        gf_buffer_add_text(statements, ".\n");
    }
    node->is_explained = true;
    return node->variable;
}
