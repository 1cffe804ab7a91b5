#include "faults/host/sets.h"

const fault filter_faults[] = {
    {0},
};
