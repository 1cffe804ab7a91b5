#include "harness/cli/common/exit_code.h"

#include <stdio.h>

#include "harness/cli/common/display.h"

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

exit_code exit_code_of(const run_verdict *v) {
    static const exit_code codes[] = {[RUN_PASSED] = EXIT_WELL,
                                      [RUN_INCOMPLETE] = EXIT_INCOMPLETE,
                                      [RUN_NOT_CONFORMANT] = EXIT_FAULT,
                                      [RUN_FAILED] = EXIT_FAULT};
    return codes[v->outcome];
}

exit_code announce(const run_verdict *v) {
    FILE *stream = v->outcome == RUN_INCOMPLETE ? stderr : stdout;
    fflush(stdout);
    put_verdict_lines(stream, v);
    fputc('\n', stream);
    return exit_code_of(v);
}
