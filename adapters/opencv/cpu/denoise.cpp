#include "cvparity/denoise.h"

#include "routines.hpp"

Routines denoise_routines() {
    return {};
}
