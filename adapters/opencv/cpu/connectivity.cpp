#include "cvparity/connectivity.h"

#include "routines.hpp"

Routines connectivity_routines() {
    return {};
}
