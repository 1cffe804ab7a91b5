#include "faults/host/sets.h"

const fault remap_faults[] = {
    {0},
};
