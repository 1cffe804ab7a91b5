/* Which cases the grids drill. */
#ifndef HARNESS_ENGINE_CASES_PICK_H
#define HARNESS_ENGINE_CASES_PICK_H

#include "harness/engine/cases/select.h"

/* From one suite's quick cases (at least one), for GRID_QUICK or GRID_FULL, which includes the former; free `cases`. */
case_list pick_drills(case_list quick, grid_kind kind);

#endif
