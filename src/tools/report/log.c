/* Results as lines for a terminal or a CI log. */
#include "tools/report/report.h"

#include "file/io/number.h"
#include "file/io/shell.h"
#include "tools/output/terminal.h"
#include "tools/report/paths.h"

void gf_log_add_text(gf_buffer *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte == '\n')
            gf_buffer_add_text(out, "\\n");
        else if (byte < ' ' || byte == 0x7f)
            gf_buffer_printf(out, "\\x%02x", byte);
        else if (byte == '[' && at - text >= 2 && at[-1] == '#' && at[-2] == '#')
            gf_buffer_add_text(out, "\\["); /* GitHub's runner obeys "##[" anywhere in a line */
        else
            gf_buffer_add(out, at, 1);
    }
}

static void begin_command(gf_buffer *out, const char *indent, const char *purpose, const gf_log_setting *setting)
{
    gf_buffer_printf(out, "%s%s ", indent, purpose);
    gf_shell_add_path(out, setting->program);
}

static void add_stored_word(gf_buffer *out, const gf_json *stored)
{
    gf_arena arena = {0};
    const char *word = gf_report_read_path(&arena, stored);
    if (!word)
        out->failed = true;
    else if (gf_json_is(stored, GF_JSON_STRING))
        gf_shell_add_word(out, word);
    else
        gf_shell_add_bytes(out, word);
    gf_arena_free(&arena);
}

static void add_stored_command(gf_buffer *out, const gf_json *words)
{
    for (size_t i = 0; i < gf_json_count(words); i++)
        add_stored_word(out, gf_json_item(words, i));
    gf_buffer_add_text(out, "\n");
}

void gf_log_details(gf_buffer *out, const gf_json *result, const gf_log_setting *setting, const char *indent)
{
    const gf_json *causes = gf_json_get(result, "causes");
    for (size_t i = 0; i < gf_json_count(causes); i++) {
        /* The dash keeps a path from beginning a line, where "::" would make it a command. */
        gf_buffer_printf(out, "%s- ", indent);
        gf_log_add_text(out, gf_json_text(gf_json_item(causes, i), "text", ""));
        gf_buffer_add_text(out, "\n");
    }
    if (gf_json_get(result, "more")) {
        begin_command(out, indent, "to see more:", setting);
        add_stored_command(out, gf_json_get(result, "more"));
    }
    if (setting->report_folder && gf_json_get(result, "fingerprint")) {
        const char *name = gf_json_text(result, "name", "");
        begin_command(out, indent, "to accept:  ", setting);
        gf_shell_add_word(out, "accept");
        gf_shell_add_path(out, setting->report_folder);
        gf_shell_add_path(out, name);
        if (gf_json_get(result, "new_fingerprint")) {
            gf_shell_add_word(out, "--golden");
            add_stored_word(out, gf_json_get(result, "root"));
        }
        add_stored_command(out, gf_json_get(result, "accept_flags"));
    } else if (gf_json_get(result, "update")) {
        begin_command(out, indent, "to accept:  ", setting);
        add_stored_command(out, gf_json_get(result, "update"));
    }
}

void gf_log_result(gf_buffer *out, const gf_json *result, gf_outcome outcome, const gf_log_setting *setting,
                   FILE *stream)
{
    static const char *const labels[] = {"ok", "updated", "FAIL", "ERROR"};
    static const gf_text_style styles[] = {GF_STYLE_GREEN, GF_STYLE_YELLOW, GF_STYLE_RED, GF_STYLE_RED};
    const char *plain = gf_style(stream, GF_STYLE_PLAIN);
    gf_buffer_printf(out, "%s%s%s %s", gf_style(stream, styles[outcome]), labels[outcome], plain,
                     gf_style(stream, GF_STYLE_BOLD));
    gf_log_add_text(out, gf_json_text(result, "name", ""));
    gf_buffer_printf(out, "%s: ", plain);
    gf_log_add_text(out, gf_json_text(result, "summary", ""));
    gf_buffer_add_text(out, "\n");
    gf_log_details(out, result, setting, "  ");
}

void gf_log_report_page(gf_buffer *out, const gf_log_setting *setting)
{
    if (!setting->report_folder)
        return;
    gf_buffer_add_text(out, "report: ");
    gf_log_add_text(out, setting->report_folder);
    gf_buffer_printf(out, "%s" GF_REPORT_PAGE "\n", out->size && out->data[out->size - 1] == '/' ? "" : "/");
}

void gf_log_summary(gf_buffer *out, const gf_report *report, const gf_log_setting *setting)
{
    gf_buffer_add_text(out, "renderer: ");
    gf_log_add_text(out, report->renderer);
    if (report->traits) {
        gf_buffer_add_text(out, "\ntraits: ");
        gf_log_add_text(out, report->traits);
    }
    if (report->profile && report->pixels) {
        gf_buffer_add_text(out, "\nprofile: ");
        gf_log_add_text(out, report->profile);
        gf_buffer_printf(out, "; %s%% of the pixels were allowed a wide range (over 6 levels)",
                         gf_fixed_text(100.0 * (double)report->wide_pixels / (double)report->pixels, 1).text);
    }
    if (report->shard_count)
        gf_buffer_printf(out, "\nshard: %d of %d", report->shard, report->shard_count);
    gf_buffer_add_text(out, "\n");
    gf_log_report_page(out, setting);
    size_t failed = gf_report_count_from(report, GF_OUTCOME_FAILED);
    gf_buffer_printf(out, "%zu passed, %zu failed\n", report->count - failed, failed);
}
