/* A program of a later release: sums two bytes with the appended field set to its argument. */
#include <stdio.h>
#include <stdlib.h>

#include "cvparity/cvparity.h"

int main(int argc, char **argv) {
    uint8_t values[] = {3, 4};
    double total = 0;
    cvp_sum_args args = CVP_SUM_DEFAULTS;
    args.src = cvp_mat_view(values, 1, 2, 1, CVP_U8, CVP_HOST);
    args.sum = cvp_mat_view(&total, 1, 1, 1, CVP_F64, CVP_HOST);
    args.appended = strtoll(argv[argc - 1], NULL, 10);
    const cvp_status status = cvp_ref_sum(&args);
    printf("code %d, sum %g: %s\n", (int)status.code, total, status.message);
    return 0;
}
