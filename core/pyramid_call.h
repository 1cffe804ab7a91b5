#ifndef CORE_PYRAMID_CALL_H
#define CORE_PYRAMID_CALL_H

#include "core/validate.h"
#include "cvparity/pyramid.h"

#endif
