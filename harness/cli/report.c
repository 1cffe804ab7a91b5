#include "harness/cli/options.h"

static exit_code run(const options *o) {
    return conclude(cvp_fail(CVP_UNSUPPORTED, "%s is not implemented", o->command->name));
}

const command report_command = {
    .name = "report", .operands = "", .summary = "Not implemented", .details = "", .run = run};
