#include "cvparity/geometry.h"

#include "routines.hpp"

Routines geometry_routines() {
    return {};
}
