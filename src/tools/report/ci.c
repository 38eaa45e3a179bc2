/* Results as CI systems read them: JUnit XML, and GitHub's annotations. */
#include "tools/report/report.h"

#include "file/io/file.h"
#include "file/io/text.h"
#include "tools/output/guard.h"

/* In a property, ":" and "," are punctuation too. */
static void add_annotation_text(gf_buffer *out, const char *text, bool is_property)
{
    for (; *text; text++) {
        if (strchr(is_property ? "%\r\n:," : "%\r\n", *text))
            gf_buffer_printf(out, "%%%02X", (unsigned)*text);
        else
            gf_buffer_add(out, (unsigned char)*text < ' ' ? " " : text, 1);
    }
}

static void add_summary(gf_buffer *out, const gf_json *result, const gf_log_setting *setting)
{
    gf_log_add_text(out, gf_json_text(result, "summary", ""));
    gf_buffer_add_text(out, "\n");
    gf_log_details(out, result, setting, "");
    if (out->size)
        gf_buffer_truncate(out, out->size - 1);
}

void gf_print_annotation(gf_buffer *out, const gf_json *result, const gf_log_setting *setting)
{
    gf_buffer message = {0};
    add_summary(&message, result, setting);
    gf_buffer_add_text(out, "::error file=");
    add_annotation_text(out, gf_json_text(result, "scene", ""), true);
    gf_buffer_add_text(out, ",title=");
    add_annotation_text(out, gf_json_text(result, "name", ""), true);
    gf_buffer_add_text(out, "::");
    add_annotation_text(out, gf_buffer_text(&message), false);
    gf_buffer_add_text(out, "\n");
    out->failed |= message.failed;
    gf_buffer_free(&message);
}

/* Fit for an attribute as for content. What XML cannot hold at all becomes U+FFFD. */
static void add_xml_text(gf_buffer *out, const char *text, bool keeps_lines)
{
    for (size_t left = strlen(text); left;) {
        uint32_t code = 0;
        size_t length = gf_utf8_read(text, left, &code);
        bool is_space = code == '\t' || code == '\r' || code == '\n';
        if (!length || (code < ' ' && !is_space) || code == 0xfffe || code == 0xffff)
            gf_buffer_add_text(out, "\xef\xbf\xbd");
        else if (code == '<' || code == '>' || code == '&' || code == '"')
            gf_buffer_add_text(out, code == '<' ? "&lt;" : code == '>' ? "&gt;" : code == '&' ? "&amp;" : "&quot;");
        else if (is_space && !(keeps_lines && code == '\n'))
            gf_buffer_printf(out, "&#%u;", (unsigned)code);
        else
            gf_buffer_add(out, text, length);
        length += !length;
        text += length;
        left -= length;
    }
}

static void add_attribute(gf_buffer *out, const char *name, const char *value)
{
    gf_buffer_printf(out, " %s=\"", name);
    add_xml_text(out, value, false);
    gf_buffer_add_text(out, "\"");
}

typedef struct junit {
    gf_buffer xml;
    const gf_log_setting *setting;
    char class_name[32];
} junit;

static void add_property(gf_buffer *out, const char *name, const char *value)
{
    gf_buffer_printf(out, "      <property name=\"%s\"", name);
    add_attribute(out, "value", value);
    gf_buffer_add_text(out, "/>\n");
}

static void add_test_case(void *context, const gf_json *result, gf_outcome outcome)
{
    junit *file = context;
    gf_buffer *out = &file->xml;
    gf_buffer_add_text(out, "    <testcase");
    add_attribute(out, "classname", file->class_name);
    add_attribute(out, "name", gf_json_text(result, "name", ""));
    if (outcome < GF_OUTCOME_FAILED && !gf_json_get(result, "causes")) {
        gf_buffer_add_text(out, "/>\n");
        return;
    }
    const char *element = outcome < GF_OUTCOME_FAILED    ? "system-out"
                          : outcome == GF_OUTCOME_FAILED ? "failure"
                                                         : "error";
    if (outcome >= GF_OUTCOME_FAILED)
        add_attribute(out, "file", gf_json_text(result, "scene", ""));
    gf_buffer_printf(out, ">\n      <%s", element);
    if (outcome >= GF_OUTCOME_FAILED)
        add_attribute(out, "message", gf_json_text(result, "summary", ""));
    gf_buffer_add_text(out, ">");
    gf_buffer message = {0};
    add_summary(&message, result, file->setting);
    add_xml_text(out, gf_buffer_text(&message), true);
    out->failed |= message.failed;
    gf_buffer_free(&message);
    gf_buffer_printf(out, "</%s>\n    </testcase>\n", element);
}

gf_status gf_report_save_junit(const gf_report *report, const char *path, const gf_log_setting *setting,
                               gf_error *error)
{
    junit file = {.setting = setting};
    snprintf(file.class_name, sizeof file.class_name, "goldframe.%s", report->mode);
    size_t errors = gf_report_count_from(report, GF_OUTCOME_ERROR);
    size_t failures = gf_report_count_from(report, GF_OUTCOME_FAILED) - errors;
    gf_buffer_add_text(&file.xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    for (int inner = 0; inner < 2; inner++)
        gf_buffer_printf(&file.xml, "%s name=\"goldframe\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                         inner ? "  <testsuite" : "<testsuites", report->count, failures, errors);
    gf_buffer_add_text(&file.xml, "    <properties>\n");
    add_property(&file.xml, "renderer", report->renderer);
    if (report->flags)
        add_property(&file.xml, "flags", report->flags);
    gf_buffer_add_text(&file.xml, "    </properties>\n");
    gf_status status = gf_report_visit(report->results, report->count, add_test_case, &file, error);
    gf_buffer_add_text(&file.xml, "  </testsuite>\n</testsuites>\n");
    if (status == GF_OK)
        status = gf_buffer_status(&file.xml, error);
    /* The guard needs no inputs, since gf_report_clear_verdict refuses any file but a JUnit file of ours. */
    if (status == GF_OK)
        status = gf_guard_named(&(gf_guard){0}, path, error);
    if (status == GF_OK)
        status = gf_file_write(path, file.xml.data, file.xml.size, error);
    gf_buffer_free(&file.xml);
    return status;
}
