#include "faults/host/sets.h"

const fault template_faults[] = {
    {0},
};
