#include "faults/host/sets.h"

const fault cascade_faults[] = {
    {0},
};
