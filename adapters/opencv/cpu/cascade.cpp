#include "cvparity/cascade.h"

#include "routines.hpp"

Routines cascade_routines() {
    return {};
}
