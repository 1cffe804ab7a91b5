/* Routines and calls as JSON, so that no Python code knows the layout of a struct. */
#ifndef PYTHON_HOST_DESCRIBE_H
#define PYTHON_HOST_DESCRIBE_H

#include "harness/engine/cases/suite.h"

enum { MOST_CHANNELS = 4 };

/* Whether the field is a number for each channel. */
bool is_per_channel(const cvp_field *field);

/* Whether a function of the package takes the parameter. In place of PARAM_CHANNELS it takes the field itself. */
bool is_keyword(const param *p);

/* Whether the operand is a file that the suite loads and then reads on the host, as a cascade is. */
bool is_loaded(const suite *routine, const cvp_field *field);

/* All routines, in the order of all_suites. The text lasts. */
CVP_API const char *cvp_python_routines(void);

/* Each field of valid arguments by its name: a list of matrices, a number, a list of numbers or a word. Free it. */
char *describe_call(const suite *routine, const void *args);

#endif
