#include "cvparity/filter.h"

#include "routines.hpp"

Routines filter_routines() {
    return {};
}
