#include "tools/bench/bench.h"

#include "base/cpu.h"
#include "file/io/number.h"
#include "file/json/json_write.h"

#include <float.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

#define NANOSECONDS 1e9

static void write_duration(gf_buffer *out, double seconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double value = seconds * NANOSECONDS;
    size_t unit = 0;
    for (; value >= 1000 && unit + 1 < GF_COUNT(units); unit++)
        value /= 1000;
    gf_buffer_printf(out, " %7s %-2s", gf_fixed_text(value, value < 10 ? 2 : 1).text, units[unit]);
}

static double ratio_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void write_table_row(const gf_bench_row *row, int name_width, bool compared, gf_buffer *out)
{
    gf_summary cpu = gf_bench_summary(row, row->cpu);
    gf_buffer_printf(out, "%-*s", name_width, row->name);
    write_duration(out, gf_bench_summary(row, row->real).median);
    write_duration(out, cpu.median);
    gf_buffer_printf(out, " %6s%%", gf_fixed_text(100 * ratio_of(cpu.spread, cpu.median), 1).text);
    gf_buffer_printf(out, " %9s ns/%-*s",
                     row->items > 0 ? gf_fixed_text(cpu.median * NANOSECONDS / row->items, 2).text : "-",
                     compared ? (int)strlen("vertex") : 0, row->item);
    if (row->baseline.median > 0)
        gf_buffer_printf(out, " %8sx%s", gf_fixed_text(cpu.median / row->baseline.median, 2).text,
                         gf_bench_is_slower(row) ? "  SLOWER" : "");
    gf_buffer_add_text(out, "\n");
}

void gf_bench_write_table(const gf_bench *bench, gf_buffer *out)
{
    size_t width = strlen("median of a frame");
    bool compared = false;
    for (const gf_bench_row *row = bench->first; row; row = row->next) {
        width = strlen(row->name) > width ? strlen(row->name) : width;
        compared |= row->baseline.median > 0;
    }
    gf_buffer_printf(out, "%-*s %10s %10s %7s %19s%s\n", (int)width, "median of a frame", "wall", "CPU", "spread",
                     "CPU for each", compared ? "  baseline" : "");
    for (const gf_bench_row *row = bench->first; row; row = row->next)
        write_table_row(row, (int)width, compared, out);
}

static void write_context(const char *program, const char *setting, gf_buffer *out)
{
    char date[32] = "", host[256] = "";
    time_t now = time(NULL);
    struct tm parts;
    if (gmtime_r(&now, &parts))
        strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S+00:00", &parts);
    gethostname(host, sizeof host - 1);

    gf_buffer_add_text(out, "{\"context\":{");
    gf_json_write_text_member(out, "date", date);
    gf_json_write_text_member(out, "host_name", host);
    gf_json_write_text_member(out, "executable", program);
    gf_json_write_number_member(out, "num_cpus", gf_cpu_count());
    gf_json_write_number_member(out, "json_schema_version", 1);
    gf_json_write_text_member(out, "goldframe_version", gf_version());
    gf_json_write_text_member(out, "goldframe_setting", setting);
    gf_buffer_add_text(out, ",\"caches\":[]}");
}

/* Opens a run, with the keys that repetitions and aggregates share. */
static void begin_run(const gf_bench_row *row, size_t family, const char *aggregate, gf_buffer *out)
{
    gf_buffer name = {0};
    gf_buffer_printf(&name, "%s%s%s", row->name, aggregate ? "_" : "", aggregate ? aggregate : "");
    gf_json_write_comma(out);
    gf_buffer_add_text(out, "\n{");
    gf_json_write_text_member(out, "name", gf_buffer_text(&name));
    gf_json_write_number_member(out, "family_index", (double)family);
    gf_json_write_number_member(out, "per_family_instance_index", 0);
    gf_json_write_text_member(out, "run_name", row->name);
    gf_json_write_text_member(out, "run_type", aggregate ? "aggregate" : "iteration");
    gf_json_write_number_member(out, "repetitions", (double)row->count);
    gf_json_write_number_member(out, "threads", 1);
    gf_json_write_number_member(out, "iterations", (double)(aggregate ? row->count : row->iterations));
    out->failed |= name.failed;
    gf_buffer_free(&name);
}

static void end_run(const gf_bench_row *row, gf_elapsed time, bool with_rates, gf_buffer *out)
{
    gf_json_write_number_member(out, "real_time", time.real * NANOSECONDS);
    gf_json_write_number_member(out, "cpu_time", time.cpu * NANOSECONDS);
    gf_json_write_text_member(out, "time_unit", "ns");
    if (with_rates && row->items > 0) {
        gf_json_write_number_member(out, "items_per_second", ratio_of(row->items, time.cpu));
        gf_json_write_number_member(out, strcmp(row->item, "pixel") == 0 ? "ns_per_pixel" : "ns_per_vertex",
                                    time.cpu * NANOSECONDS / row->items);
    }
    for (const gf_counter *counter = with_rates ? row->counters : NULL; counter && counter->name; counter++)
        gf_json_write_number_member(out, counter->name, fmin(counter->value, DBL_MAX));
    if (row->failure && *row->failure) {
        gf_buffer_add_text(out, ",\"error_occurred\":true");
        gf_json_write_text_member(out, "error_message", row->failure);
    }
    gf_buffer_add_text(out, "}");
}

static void write_aggregate(const gf_bench_row *row, size_t family, const char *name, gf_elapsed time, gf_buffer *out)
{
    begin_run(row, family, name, out);
    gf_json_write_text_member(out, "aggregate_name", name);
    gf_json_write_text_member(out, "aggregate_unit", "time");
    end_run(row, time, strcmp(name, "stddev") != 0, out);
}

void gf_bench_write_json(const gf_bench *bench, const char *program, const char *setting, gf_buffer *out)
{
    write_context(program, setting, out);
    gf_buffer_add_text(out, ",\n\"benchmarks\":[");
    size_t family = 0;
    for (const gf_bench_row *row = bench->first; row; row = row->next, family++) {
        for (size_t k = 0; k < row->count; k++) {
            begin_run(row, family, NULL, out);
            gf_json_write_number_member(out, "repetition_index", (double)k);
            end_run(row, (gf_elapsed){row->real[k], row->cpu[k]}, true, out);
        }
        gf_summary real = gf_bench_summary(row, row->real), cpu = gf_bench_summary(row, row->cpu);
        write_aggregate(row, family, "mean", (gf_elapsed){real.mean, cpu.mean}, out);
        write_aggregate(row, family, "median", (gf_elapsed){real.median, cpu.median}, out);
        write_aggregate(row, family, "stddev", (gf_elapsed){real.deviation, cpu.deviation}, out);
    }
    gf_buffer_add_text(out, "\n]}\n");
}
