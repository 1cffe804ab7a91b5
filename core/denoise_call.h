#ifndef CORE_DENOISE_CALL_H
#define CORE_DENOISE_CALL_H

#include "core/validate.h"
#include "cvparity/denoise.h"

#endif
