#include "faults/host/sets.h"

const fault geometry_faults[] = {
    {0},
};
