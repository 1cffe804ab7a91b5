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

/* NaN if it has none. */
double param_default(const param *p);

#endif
