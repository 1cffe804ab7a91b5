#include "faults/host/sets.h"

const fault arithmetic_faults[] = {
    {0},
};
