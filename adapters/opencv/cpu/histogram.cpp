#include "cvparity/histogram.h"

#include "routines.hpp"

Routines histogram_routines() {
    return {};
}
