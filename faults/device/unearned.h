/* The device backend's count_non_zero, with the ways to a time that is not earned. */
#ifndef FAULTS_DEVICE_UNEARNED_H
#define FAULTS_DEVICE_UNEARNED_H

#include "faults/device/backend.h"

cvp_status open_counter(const cvp_call *call, void **state);
void close_counter(void *state);

cvp_status prepare_count(const cvp_call *call, const void *args);
cvp_status run_count(const cvp_call *call, const void *args);

#endif
