/* Every waiver has a case, a backend and a reason. */
#include "harness/results/waivers.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    waiver_list list = {0};
    if (accepted(waivers_read(scratch_file("waivers.csv", data, size), &list)))
        for (int64_t i = 0; i < list.count; i++)
            EXPECT(*list.items[i].cases && *list.items[i].backend && *list.items[i].reason);
    waivers_free(&list);
    return 0;
}
