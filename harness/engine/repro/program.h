/* The C program that repeats a saved fault: repro.c, which is the same for all, case.h, and the public headers. */
#ifndef HARNESS_ENGINE_REPRO_PROGRAM_H
#define HARNESS_ENGINE_REPRO_PROGRAM_H

#include "harness/base/text.h"
#include "harness/engine/calls/outcome.h"

#define REPRO_SOURCE "repro.c"
#define REPRO_CASE "case.h"

/* NAME in the operand's files. Operands that share a name, as the images of a collection do, are numbered from the
 * second on. */
short_text operand_file_name(const problem *p, int32_t index);

/* Into the plan's folder for evidence, with the layout that the problem gets on the platform. */
cvp_status write_repro(const problem *p, cvp_platform *platform, const run_plan *plan);

/* Tells the program that the judge has turned down the outputs in got_NAME.npy. */
cvp_status note_wrong_outputs(const run_plan *plan);

static inline bool is_cuda_platform(const cvp_platform *platform) {
    return platform->memory == CVP_DEVICE && !platform->info.is_foreign;
}

#endif
