/* An array is no larger than its file, and survives being written. A conversion knows which values it changes. */
#include <math.h>

#include "core/base/types.h"
#include "harness/formats/input_file.h"
#include "harness/formats/npy.h"
#include "tests/fuzz/fuzz.h"

static void check_round_trip(const cvp_mat *mat) {
    const char *path = scratch_file("again.npy", "", 0);
    cvp_mat again;
    EXPECT(accepted(npy_write(path, mat)) && accepted(npy_read(path, &again)) && are_equal(mat, &again));
    free(again.data);
}

/* Wide enough for any 64-bit integer. */
static long double value_at(const array *a, int64_t index) {
    const void *at = (const uint8_t *)a->mat.data + index * cvp_type_size(a->mat.type);
    if (a->mat.type == CVP_S64)
        return a->kind == ARRAY_U64 ? (long double)*(const uint64_t *)at : (long double)*(const int64_t *)at;
    double value = 0;
    cvp_traits_of(a->mat.type)->load(at, 1, &value);
    return (long double)value;
}

static void check_conversion(const array *a, cvp_type to) {
    array converted = *a;
    const size_t bytes = (size_t)cvp_span_bytes(&a->mat);
    converted.mat.data = as_text(a->mat.data, bytes);
    int64_t said_changed = 0, changed = 0, first = -1;
    EXPECT(accepted(array_convert(&converted, to, &said_changed)));
    for (int64_t i = array_count(a) - 1; i >= 0; i--) {
        const long double before = value_at(a, i), after = value_at(&converted, i);
        if (before != after && !(isnan(before) && isnan(after)))
            changed++, first = i;
    }
    EXPECT(said_changed == changed && array_first_change(a, to, KEEP_VALUE) == first);
    EXPECT(first < 0 || strstr(array_show_value(a, first).text, "column"));
    free(converted.mat.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    array a;
    if (!accepted(input_file_read(scratch_file("a.npy", data, size), &(reading){0}, &a)))
        return 0;
    if (data[0] == 0x93 && a.kind != ARRAY_TEXT) {
        EXPECT(cvp_span_bytes(&a.mat) < (int64_t)size);
        check_round_trip(&a.mat);
        for (cvp_type to = CVP_U8; to <= CVP_F64; to++)
            check_conversion(&a, to);
    }
    free(a.mat.data);
    return 0;
}
