#include "cvparity/pyramid.h"

#include "routines.hpp"

Routines pyramid_routines() {
    return {};
}
