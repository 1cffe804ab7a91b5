#include "harness/cli/common/run_record.h"

#include <stdlib.h>

#include "harness/base/quote.h"

cvp_status start_run_record(const options *o, const supervisor *runner, run_description run, char **folder,
                            run_file *file) {
    CVP_TRY(open_out_folder(o, folder));
    char *command_line = shell_line((const char *const *)o->argv, o->argc);
    run.command_line = command_line;
    run.plan = &runner->plan;
    run.setting = &runner->setting;
    const cvp_status status = run_file_start(file, *folder, &run);
    free(command_line);
    return status;
}
