/* A case of a crowd, and its outcomes until their turn comes to be recorded. */
#ifndef HARNESS_ENGINE_WORKERS_ENTRY_H
#define HARNESS_ENGINE_WORKERS_ENTRY_H

#include "harness/engine/workers/series.h"

typedef enum entry_state { ENTRY_UNDER_WAY, ENTRY_TO_RUN_ALONE, ENTRY_DONE } entry_state;

/* An outcome without its timing, which is most of its size. */
typedef struct step_result {
    int32_t backend;
    char variant[NAME_SIZE];
    verdict verdict;
    finding finding;
} step_result;

typedef struct entry {
    test_case c;
    entry_state state;
    bool is_in_step;
    step_result *steps;
    int32_t step_count;
} entry;

step_result step_result_of(const outcome *result);

void entry_add(entry *e, step_result step);

bool entry_has(const entry *e, verdict kind);

/* Runs the case with nothing else under way, and takes those outcomes. A fault that the entry had, and that does not
 * recur, stays. */
cvp_status entry_run_alone(entry *e, series *r);

/* Lays a fault from the crowd at a step, unless that has one of its own. */
void entry_blame(entry *e, int32_t step, const step_result *fault);

/* Hands the outcomes to the series, and frees them. */
void entry_record(entry *e, series *r);

#endif
