#ifndef CORE_REMAP_CALL_H
#define CORE_REMAP_CALL_H

#include "core/validate.h"
#include "cvparity/remap.h"

#endif
