/* A trial as files in the plan's folder for evidence, for whoever has to find the fault. */
#ifndef HARNESS_ENGINE_TRIALS_EVIDENCE_H
#define HARNESS_ENGINE_TRIALS_EVIDENCE_H

#include "harness/engine/trials/trial.h"

#define KERNEL_LIBRARY "kernel.so"

/* input_NAME.npy, expected_NAME.npy and slack_NAME.npy, the program that reads them, and of a source file the variant's
 * KERNEL_LIBRARY. It also starts the list of launches. Call it before the backend runs, which may crash. */
cvp_status save_question(const trial *t, const outcome *step);

/* got_NAME.npy: the outputs last collected. */
cvp_status save_answer(const trial *t);

#endif
