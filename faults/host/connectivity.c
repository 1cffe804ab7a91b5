#include "faults/host/sets.h"

const fault connectivity_faults[] = {
    {0},
};
