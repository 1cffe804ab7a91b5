/* The ways in which a device backend can be loaded, launched and given memory. Each mode differs from `default` in one
 * respect, and has worker processes of its own. */
#ifndef HARNESS_ENGINE_MODE_H
#define HARNESS_ENGINE_MODE_H

#include "core/base.h"

enum { MODE_DEFAULT = 0 };

/* From MODE_DEFAULT up, then NULL. */
const char *mode_name(int32_t mode);

#endif
