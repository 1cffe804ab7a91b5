#include "faults/host/sets.h"

const fault pyramid_faults[] = {
    {0},
};
