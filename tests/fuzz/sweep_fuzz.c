/* The rows of a sweep are grouped by case, and those that passed have a time. */
#include "harness/results/sweep_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_file("sweep.csv", data, size);
    stored_run run;
    sweep_file file = {0};
    if (accepted(stored_run_read(scratch_folder(), STORED_LOOSE, &run)) && accepted(sweep_file_read(&run, &file)))
        for (int64_t i = 0; i < file.count; i++) {
            const sweep_row *row = &file.rows[i];
            EXPECT(row->verdict != VERDICT_PASS || row->median_ns > 0);
            for (int64_t later = sweep_case_end(&file, i); later < file.count; later++)
                EXPECT(strcmp(case_format(&row->c).text, case_format(&file.rows[later].c).text) != 0);
        }
    sweep_file_free(&file);
    stored_run_free(&run);
    return 0;
}
