/* A case is a routine with a value for each of its parameters. Its id is its name, its repro and its key in history. */
#ifndef HARNESS_ENGINE_CASES_CASE_H
#define HARNESS_ENGINE_CASES_CASE_H

#include "core/contracts/features.h"

enum { CASE_MAX_PARAMS = 24, CASE_MAX_AXES = CASE_MAX_PARAMS + 1, CASE_ID_SIZE = 384 };

typedef enum param_kind { PARAM_INTEGER, PARAM_REAL, PARAM_CHOICE } param_kind;

enum {
    PARAM_HEADLINE = 1, /* always in the id; others only when they differ from their default */
    PARAM_RECIPE = 2,   /* describes generated data, so `cvparity run`, which has the user's files, does not take it */
    PARAM_SIDE = 4,     /* one of the two that give a case its size: first the height, then the width */
    PARAM_CHANNELS = 8  /* spells out a setting that the call has once for each channel */
};

typedef struct param {
    const char *key;
    param_kind kind;
    uint32_t flags;
    const char *fallback;       /* the default, as text; NULL if there is none and the parameter may be left out */
    double lowest, highest;     /* for numbers; a real may be infinite if its limits are, and is never NaN */
    const char *const *choices; /* ends with NULL */
    const char *help;
} param;

typedef enum layout {
    LAYOUT_CONTIGUOUS,
    LAYOUT_PITCHED,
    LAYOUT_ROI,
    LAYOUT_ROI_FIRST, /* of each three operands one is as in LAYOUT_ROI, and the others are contiguous */
    LAYOUT_ROI_SECOND,
    LAYOUT_ROI_THIRD,
    LAYOUT_SAME_PITCH, /* rows of one length get one pitch, as from a pitched allocator */
    LAYOUT_STRIP, /* pitches aligned as an allocator's or a decoder's, and beyond 16 bits for operands of few rows */
    LAYOUT_COUNT
} layout;

/* What else is done with a case once it has passed; see docs/method.md. */
typedef enum drill {
    DRILL_NONE,
    DRILL_SEQUENCE,
    DRILL_REFUSALS,
    DRILL_THREADS,
    DRILL_REPEATS,
    DRILL_LATE,
    DRILL_REFILL,
    DRILL_COUNT
} drill;

extern const char *const drill_names[DRILL_COUNT + 1];

/* `layout`, `seed` and `drill`, which every case has besides its routine's parameters, last in its id; then NULL. */
extern const param *const common_params[];

typedef struct test_case {
    const struct suite *suite;
    double values[CASE_MAX_PARAMS]; /* a choice is its index; NaN if left out */
    layout layout;
    uint32_t seed;
    drill drill;
    uint64_t files; /* 0 if the data are generated, or else the digest of the user's */
} test_case;

typedef struct case_list {
    test_case *cases;
    int64_t count;
} case_list;

void case_list_add(case_list *list, const test_case *c);

typedef struct case_id {
    char text[CASE_ID_SIZE];
} case_id;

/* The key of that digest in an id. */
#define FILES_KEY "files"

/* Whether a word has the form KEY=VALUE, which no id or glob has. */
bool is_assignment(const char *word);

/* Whether the parameter describes generated data in a way that the user's files do not tell. The id then lacks it. */
bool case_leaves_open(const test_case *c, const param *p);

/* All parameters at their defaults. */
test_case case_defaults(const struct suite *routine);

/* Applies one "key=value". */
cvp_status case_assign(test_case *c, const char *assignment);

/* Refuses an id that has a key twice. */
cvp_status case_keys_differ(const char *id);

/* Turns down a format that the contract does not take, and what the suite's `refuse` does. */
cvp_status case_refuse(const test_case *c);

/* Parses an id, in any order of keys, and asks case_refuse. */
cvp_status case_parse(const char *text, test_case *c);

bool case_equals(const test_case *a, const test_case *b);

/* The canonical id. */
case_id case_format(const test_case *c);

/* The id with one parameter left out: the name of a series along that parameter. */
case_id case_format_without(const test_case *c, const char *key);

/* What a case's data derive from: a hash of its id without layout and drill, so that those can be compared. */
uint64_t case_data_key(const test_case *c);

/* The features that the library finds in the call that the case makes. */
cvp_features case_features(const test_case *c);

/* NULL if the routine has none of that key. */
const param *case_param(const test_case *c, const char *key);

/* Whether the routine has this parameter and it has a value. */
bool case_has(const test_case *c, const char *key);

/* A plain NaN is a parameter that was left out. This one is a value, which the `refusals` drill passes. */
#define GIVEN_NAN copysign((double)NAN, -1)

/* These need a key that the routine has. For a choice, case_integer gives the index and case_choice the name. */
double case_real(const test_case *c, const char *key);
int64_t case_integer(const test_case *c, const char *key);
const char *case_choice(const test_case *c, const char *key);
void case_set(test_case *c, const char *key, double value);

/* The product of its sides, and of its channels if it has any. */
double case_values(const test_case *c);

/* Lowers a value that is above `most`. One that is left out stays so. */
void case_lower(test_case *c, const char *key, double most);

/* A routine's axes are its parameters and then the layout: all that a backend may support in part. NULL past the last.
 */
const param *suite_axis(const struct suite *routine, int32_t axis);
int32_t suite_axis_named(const struct suite *routine, const char *key); /* -1 if there is none */
double case_on_axis(const test_case *c, int32_t axis);
void case_set_axis(test_case *c, int32_t axis, double value);

#endif
