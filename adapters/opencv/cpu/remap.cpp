#include "cvparity/remap.h"

#include "routines.hpp"

Routines remap_routines() {
    return {};
}
