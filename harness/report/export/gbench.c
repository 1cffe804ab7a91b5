/* Google Benchmark's JSON, with a repetition per sample, since compare.py tests on those. */
#include <inttypes.h>
#include <math.h>

#include "harness/base/quote.h"
#include "harness/report/export/export.h"

static void put_context(FILE *out, const exported_run *e) {
    static const char *const keys[][2] = {{"date", "started"},    {"host_name", "bench.host"}, {"device", "device"},
                                          {"driver", "driver"},   {"toolkit", "toolkit"},      {"cpu", "cpu"},
                                          {"version", "version"}, {"commit", "commit"},        {"shard", "shard"}};
    fputs("  \"context\": {\n    \"executable\": \"cvparity\",\n", out);
    for (int32_t i = 0; i < CVP_COUNT(keys); i++) {
        fprintf(out, "    \"%s\": ", keys[i][0]);
        put_json_string(out, exported_fact(e, keys[i][1]));
        fputs(",\n", out);
    }
    fprintf(out, "    \"verdict\": \"%s\",\n    \"scope\": \"%s\",\n", outcome_name(e->verdict.outcome),
            scope_text(&e->verdict.scope).text);
    fprintf(out, "    \"finished\": %s\n  },\n", e->is_whole ? "true" : "false");
}

static bool has_usable_samples(const stored_row *row) {
    for (int32_t i = 0; i < row->sample_count; i++)
        if (!(row->samples[i] > 0 && isfinite(row->samples[i])))
            return false;
    return row->sample_count > 0;
}

static void put_repetitions(FILE *out, const named_time *t, int64_t family) {
    const bool has_samples = has_usable_samples(t->row);
    const double *ns = has_samples ? t->row->samples : &t->row->median_ns;
    const int32_t count = has_samples ? t->row->sample_count : 1;
    for (int32_t i = 0; i < count; i++) {
        fprintf(out, "%s\n    {\"name\": ", family + i > 0 ? "," : "");
        put_json_string(out, t->name);
        fputs(", \"run_name\": ", out);
        put_json_string(out, t->name);
        fprintf(out,
                ", \"family_index\": %" PRId64 ", \"per_family_instance_index\": 0, \"run_type\": \"iteration\", "
                "\"repetitions\": %d, \"repetition_index\": %d, \"threads\": 1, \"iterations\": 1, "
                "\"real_time\": %.15g, \"cpu_time\": %.15g, \"time_unit\": \"ns\"}",
                family, count, i, ns[i], ns[i]);
    }
}

void export_gbench(FILE *out, const exported_run *e) {
    fputs("{\n", out);
    put_context(out, e);
    fputs("  \"benchmarks\": [", out);
    for (int64_t i = 0; i < e->time_count; i++)
        put_repetitions(out, &e->times[i], i);
    fputs("\n  ]\n}\n", out);
}
