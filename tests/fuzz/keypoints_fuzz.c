/* Keypoints that were read survive being written. */
#include "harness/routines/surf/keypoints.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cvp_mat list, again;
    if (!accepted(keypoints_read(scratch_file("a.csv", data, size), &list)))
        return 0;
    const char *path = scratch_file("again.csv", "", 0);
    EXPECT(accepted(keypoints_write(path, &list)) && accepted(keypoints_read(path, &again)));
    EXPECT(are_equal(&list, &again));
    free(list.data);
    free(again.data);
    return 0;
}
