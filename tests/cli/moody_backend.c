/* A host plug-in: the reference's knn. The Nth letter of MOODS says what the case of length N does:
 *
 * s  always fails    f  fails in every other process    r  fails once    d  is declined */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cvparity/cvparity.h"

/* A folder remembers the failure across processes. */
static bool fails(char mood, size_t length) {
    static bool has_passed[UINT8_MAX];
    char mark[32];
    snprintf(mark, sizeof mark, "mood-%zu", length);
    if (mood == 's' || (mood && !has_passed[length] && mkdir(mark, 0777) == 0))
        return true;
    if (mood == 'f')
        remove(mark);
    has_passed[length] = true;
    return false;
}

static cvp_status run(const cvp_call *call, const void *args) {
    (void)call;
    const size_t length = (uint8_t)((const cvp_knn_args *)args)->query.cols;
    const char *moods = getenv("MOODS");
    const char *mood = moods && length >= 1 && length <= strlen(moods) ? &moods[length - 1] : "";
    if (*mood == 'd')
        return (cvp_status){CVP_UNSUPPORTED, "not in the \033[31m mood"};
    if (*mood && fails(*mood, length))
        return (cvp_status){CVP_BAD_ARGUMENT, "a \"quoted\", second\nline"};
    return cvp_ref_knn(args);
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine knn = {"knn", sizeof(cvp_knn_args), .run = run};
    static const cvp_backend backend = {sizeof backend, sizeof knn, "moody", "1", CVP_HOST, 1, .routines = &knn};
    return &backend;
}
