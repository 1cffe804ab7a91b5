#include "harness/cli/common/exit_code.h"

#include <stdio.h>

#include "harness/cli/common/display.h"
#include "harness/results/results.h"

exit_code conclude(cvp_status status) {
    if (status.code == CVP_OK)
        return EXIT_WELL;
    progress_clear();
    fflush(stdout);
    fprintf(stderr, "cvparity: %s\n", status.message);
    if (status.code == CVP_NO_DEVICE) {
        fputs("cvparity: the GPU was not tested; --backend ref runs the reference on the CPU\n", stderr);
        return EXIT_NO_DEVICE;
    }
    return status.code == CVP_BAD_ARGUMENT || status.code == CVP_UNSUPPORTED ? EXIT_WRONG_CALL : EXIT_INCOMPLETE;
}

exit_code conclude_verdicts(const int64_t verdicts[VERDICT_COUNT]) {
    if (count_faults(verdicts) > 0)
        return EXIT_FAULT;
    if (verdicts[VERDICT_SKIPPED] > 0)
        return conclude(cvp_fail(CVP_IO_ERROR, "some cases were skipped, and a skip is not a pass"));
    return verdicts[VERDICT_PASS] > 0 ? EXIT_WELL : conclude(cvp_fail(CVP_IO_ERROR, "nothing was checked"));
}
