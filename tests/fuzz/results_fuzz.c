/* The rows of a stored run keep the promises of stored_run.h. Form feeds part the input into the run's files. */
#include <math.h>
#include <unistd.h>

#include "harness/results/stored_run.h"
#include "tests/fuzz/fuzz.h"

static void check_rows(const stored_table *table, bool are_timed) {
    for (const stored_row *row = table->rows; row && row < table->rows + table->count; row++) {
        EXPECT(row->id && row->backend && row->variant && row->mode && row->profile && row->detail);
        EXPECT(!are_timed || (row->verdict == VERDICT_PASS ? row->median_ns > 0 : isnan(row->median_ns)));
        for (int32_t i = 0; i < row->sample_count; i++)
            EXPECT(!isnan(row->samples[i]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"run.csv", "check.csv", "bench.csv", "samples.csv", "soak.csv"};
    for (int32_t i = 0; i < CVP_COUNT(names); i++) {
        const uint8_t *end = memchr(data, '\f', size);
        const size_t length = end ? (size_t)(end - data) : size, taken = length + (end != NULL);
        const char *path = scratch_file(names[i], data, length);
        if (length == 0)
            unlink(path);
        data += taken, size -= taken;
    }
    stored_run run;
    if (accepted(
            stored_run_read(scratch_folder(), STORED_CHECKS | STORED_TIMES | STORED_SAMPLES | STORED_SOAK, &run))) {
        EXPECT(isfinite(run.started));
        check_rows(&run.checks, false);
        check_rows(&run.soak, false);
        check_rows(&run.times, true);
    }
    stored_run_free(&run);
    return 0;
}
