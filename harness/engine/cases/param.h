/* One parameter's value, to and from text. */
#ifndef HARNESS_ENGINE_CASES_PARAM_H
#define HARNESS_ENGINE_CASES_PARAM_H

#include "harness/base/text.h"
#include "harness/engine/cases/case.h"

cvp_status param_parse(const param *p, const char *text, double *value);

/* The place of `text` among `choices`, which end with NULL. An error begins with `key`. */
cvp_status choice_parse(const char *key, const char *const *choices, const char *text, int32_t *index);

/* The shortest text that parses back to the value. */
short_text param_format(const param *p, double value);

/* What the parameter accepts, in words. */
short_text param_range(const param *p);

typedef struct whole_range {
    int64_t first, last, step;
    bool multiplies;
} whole_range;

/* 32..512, 32..512:16 or 32..512:x2. */
cvp_status range_parse(const char *text, whole_range *r);

/* NaN if it has none. */
double param_default(const param *p);

#endif
