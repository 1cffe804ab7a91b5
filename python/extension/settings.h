/* A function's keyword arguments. They come as a tuple: the routine's keywords, then its fields for each channel. */
#ifndef PYTHON_EXTENSION_SETTINGS_H
#define PYTHON_EXTENSION_SETTINGS_H

#include "python/extension/errors.h"

#include "harness/engine/cases/suite.h"

/* The routine's defaults, with the keywords in their places. */
bool read_keywords(const suite *routine, PyObject *settings, test_case *c);

/* Into bound arguments. Each is a number for all channels, or a sequence with one for each. */
bool read_channel_settings(const suite *routine, PyObject *settings, int32_t channels, void *args);

#endif
