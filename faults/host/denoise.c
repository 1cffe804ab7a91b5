#include "faults/host/sets.h"

const fault denoise_faults[] = {
    {0},
};
