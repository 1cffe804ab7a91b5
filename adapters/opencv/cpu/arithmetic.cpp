#include "cvparity/arithmetic.h"

#include "routines.hpp"

Routines arithmetic_routines() {
    return {};
}
