/* Every link in the manual leads to a file and a heading that exist. */
#include "support/test.h"

#include <ctype.h>
#include <string.h>

/* Compares a heading with an anchor as GitHub derives it: lower case, hyphens for spaces, and no punctuation. */
static bool heading_has_anchor(const char *heading, const char *anchor)
{
    for (; *heading && *heading != '\n'; heading++) {
        int letter = *heading == ' ' ? '-' : tolower((unsigned char)*heading);
        if ((isalnum(letter) || letter == '-' || letter == '_') && letter != *anchor++)
            return false;
    }
    return !*anchor;
}

static bool page_has_anchor(const char *page, const char *anchor)
{
    bool in_code = false;
    for (const char *line = test_read(page, NULL); *line; line += strspn(line, "\n")) {
        size_t level = strspn(line, "#");
        if (strncmp(line, "```", 3) == 0)
            in_code = !in_code;
        else if (!in_code && level && line[level] == ' ' && heading_has_anchor(line + level + 1, anchor))
            return true;
        line += strcspn(line, "\n");
    }
    return false;
}

static bool link_works(const char *page, const char *link)
{
    int length = (int)strcspn(link, "#"), folder = (int)(strrchr(page, '/') - page);
    const char *file = length ? test_format("%.*s/%.*s", folder, page, length, link) : page;
    return test_exists(file) && (!link[length] || page_has_anchor(file, link + length + 1));
}

static void every_link_leads_somewhere(void **state)
{
    test_output links = test_run("grep -roE --include='*.md' '\\]\\([^):]+\\)' ./*.md docs golden");
    int count = 0, broken = 0;
    for (const char *line = links.out; *line; line += strcspn(line, "\n") + 1, count++) {
        const char *page = test_format("%.*s", (int)strcspn(line, ":"), line), *start = strchr(line, '(') + 1;
        const char *link = test_format("%.*s", (int)strcspn(start, ")"), start);
        if (!link_works(page, link)) {
            print_error("%s: the link to %s is broken\n", page, link);
            broken++;
        }
    }
    assert_true(count > 100);
    assert_int_equal(broken, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_link_leads_somewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
