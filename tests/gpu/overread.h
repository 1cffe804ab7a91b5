#ifndef TESTS_GPU_OVERREAD_H
#define TESTS_GPU_OVERREAD_H

#include "core/base/base.h"

/* Reads one value on the device, and does nothing with it. */
CVP_INTERNAL void launch_read_one_element(void *stream, const float *element);

#endif
