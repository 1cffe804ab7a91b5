/* A trial's matrices as .npy files, for whoever has to find the fault. */
#ifndef HARNESS_ENGINE_TRIALS_EVIDENCE_H
#define HARNESS_ENGINE_TRIALS_EVIDENCE_H

#include "harness/engine/trials/trial.h"

/* input_NAME.npy and expected_NAME.npy. Call it before the backend runs, which may crash. */
cvp_status save_question(const trial *t, const char *folder);

/* got_NAME.npy: the outputs last collected. */
cvp_status save_answer(const trial *t, const char *folder);

#endif
