/* A filter is refused, or selects cases whose ids can be run. */
#include "harness/engine/cases/select.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_CHECKED = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_text(data, size);
    const char *const filters[] = {text};
    case_list chosen;
    /* Listing a grid takes most of the time, and this is the shortest. */
    if (accepted(select_cases(&(selection){.kind = GRID_HUGE, .filters = filters, .filter_count = 1}, &chosen))) {
        EXPECT(chosen.count > 0);
        for (int64_t i = 0; i < cvp_min(chosen.count, MOST_CHECKED); i++) {
            test_case again;
            EXPECT(accepted(case_parse(case_format(&chosen.cases[i]).text, &again)));
            EXPECT(case_equals(&chosen.cases[i], &again));
        }
        free(chosen.cases);
    }
    free(text);
    return 0;
}
