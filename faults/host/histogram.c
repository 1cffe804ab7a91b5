#include "faults/host/sets.h"

const fault histogram_faults[] = {
    {0},
};
