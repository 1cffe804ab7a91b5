#ifndef TESTS_GPU_MOCK_CUPTI_H
#define TESTS_GPU_MOCK_CUPTI_H

#include <cupti.h>

/* Tells the subscriber, if it asked for that call of the driver. */
__attribute__((visibility("default"))) void mock_launch(CUpti_CallbackId id, const char *kernel,
                                                        const void *parameters);

#endif
