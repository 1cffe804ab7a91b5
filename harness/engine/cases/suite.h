/* What the harness knows of a routine beyond its contract: its cases, and how to judge them. */
#ifndef HARNESS_ENGINE_CASES_SUITE_H
#define HARNESS_ENGINE_CASES_SUITE_H

#include "core/base/platform.h"
#include "core/contracts/contract.h"
#include "harness/base/finding.h"
#include "harness/engine/cases/binding.h"
#include "harness/formats/array.h"
#include "harness/formats/matrix_keys.h"
#include "harness/formats/outputs.h"
#include "harness/formats/picture.h"

/* `full` includes the quick cases, so a suite lists only the further ones; `huge` stands alone. `bench` includes the
 * short benchmark, likewise. The short sweep stands alone. */
typedef enum grid_kind {
    GRID_QUICK,
    GRID_FULL,
    GRID_HUGE,
    GRID_BENCH_SHORT,
    GRID_BENCH,
    GRID_SWEEP_SHORT,
    GRID_SWEEP
} grid_kind;

typedef struct grid grid;

/* Adds cases of the suite being listed. After printf formatting, the text is an id without the routine's name, in
 * which a value may be a list: "type=u8,s8/len=1,2,3" adds six cases. Repeats are dropped, and so are combinations that
 * the suite's `refuse` turns down. */
void grid_add(grid *g, const char *format, ...) __attribute__((format(printf, 2, 3)));

typedef struct arithmetic {
    double operations;
    cvp_ceiling unit;
} arithmetic;

/* Of a work's bytes, those that no right implementation can do without, whatever its method. */
typedef enum certainty { NO_BYTES_CERTAIN, WRITES_CERTAIN, ALL_BYTES_CERTAIN } certainty;

/* What a direct implementation must do. */
typedef struct work {
    double bytes_read, bytes_written;
    double operations;
    cvp_ceiling unit; /* that does those operations; CVP_CEILING_COUNT if no measured ceiling limits the routine */
    arithmetic alternative; /* another way to the same result, on a unit that a card may lack; all zero if none */
    certainty certain;
} work;

typedef void (*part_visitor)(const cvp_mat *part, void *context);

typedef struct suite {
    const char *name;
    const char *summary;
    const cvp_contract *contract;
    const param *params;     /* in the id's order; ends with a NULL key */
    bool judges_alone;       /* the judge never reads `expected`, so the reference need not be run for it */
    const char *sweep_axis;  /* the parameter along which `sweep` draws */
    const char *tuned_with;  /* optional; the routine whose dispatch rules serve this one too */
    const char *map_axes[2]; /* optional; the parameters across and up which `sweep` maps the winners */
    /* Optional. The parameter that gives a dispatch feature where the case has none of that name. */
    struct {
        const char *feature, *key;
    } stand_in;

    /* Optional. Turns down impossible combinations of parameters, naming the cause; case_refuse calls it. */
    cvp_status (*refuse)(const test_case *c);
    void (*list_cases)(const struct suite *self, grid_kind kind, grid *g);
    /* For drawn cases. The values that callers pass and that shortcuts look for, the commonest first, in the form that
     * domain_parse reads. */
    const char *usual;
    /* Optional. The calls for which libraries write kernels of their own, each as domain_parse reads it, and then NULL.
     * Each is drawn again by itself. */
    const char *const *common_calls;
    /* Optional. Brings parameters that were drawn one by one into line with each other. */
    void (*settle)(test_case *c);
    /* Optional. Roughly the nanoseconds that checking takes beyond those of any routine; see check_cost. */
    double (*extra_ns)(const test_case *c);
    /* Adds and fills the inputs, from case_data_key alone. */
    cvp_status (*generate)(problem *p);
    /* Optional, for generated data that have a structure. Hands over each part of the operand whose rows may be rolled
     * and whose values may be changed, and keeps the operand valid. Without it that is the whole operand. */
    void (*visit_data)(const problem *p, const operand *o, part_visitor visit, void *context);
    /* Optional, for problem_add_outputs. The inputs may be the user's, so this reads no recipe parameter. */
    cvp_status (*add_outputs)(problem *p);
    /* Optional. Sets what bind_into cannot, from `inputs` as it takes them. The `refusals` drill also passes malformed
     * views, and parameters (choices too) one beyond either end of their range: hand them on as they are. */
    void (*finish_args)(const problem *p, const cvp_mat *inputs, void *args);
    /* `got` and `expected` have a contiguous host view per operand. `expected` is the reference's answer, or NULL if
     * the reference itself is on trial or the case is too large for it: then the judge works it out, on a seeded
     * sample if need be. */
    void (*judge)(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f);
    /* Optional. Whether the judge also holds the case to a result in datasets/, made by other people's code. */
    bool (*has_outside_result)(const test_case *c);
    work (*estimate)(const test_case *c);
    /* Optional, for `cvparity run`. `load` reads the file for an input and `save` writes the outputs; without them
     * files are .npy or pictures, and outputs NAME.npy. If a capacity that the user did not choose was short, `enlarge`
     * raises it in `c` and returns true, and the routine is run again. */
    cvp_status (*load)(const char *name, const char *path, const matrix_keys *keys, array *a);
    cvp_status (*save)(const problem *p, const cvp_mat *got, output_files *out);
    bool (*enlarge)(const problem *p, const cvp_mat *got, test_case *c);
    /* Optional, for `cvparity run`, which then makes the call in parts, and leaves `save` and `remark` to this. */
    const struct division *division;
    /* Optional. The channels in which a picture is read for the first operand. Without it pictures are made grey. */
    picture_colours (*picture_colours)(const test_case *c);
    /* Optional. Once the user's files are read: fits the case to them, or refuses those that leave nothing to do. */
    cvp_status (*take_files)(problem *p);
    /* Optional. Whether the call sees the inputs as packed bits, so that their sign and width may change. */
    bool (*counts_bits)(const test_case *c);
    /* Optional. Prints what the user of `cvparity run` should know of a result, such as a short capacity. */
    void (*remark)(const problem *p, const cvp_mat *got);
} suite;

/* The start of a suite's initialiser. */
#define SUITE_OF(routine) .name = #routine, .contract = &cvp_##routine##_contract

#define COUNT_ROUTINE(routine, variants) +1 /* NOLINT(bugprone-macro-parentheses): a term of the sum */
enum { ROUTINE_COUNT = 0 CVP_ROUTINES(COUNT_ROUTINE) };

/* In routines/table.c. Ends with NULL. */
extern const suite *const all_suites[];

int32_t suite_index(const suite *routine);

cvp_status suite_named(const char *name, const suite **found);

#endif
