#ifndef CORE_GEOMETRY_CALL_H
#define CORE_GEOMETRY_CALL_H

#include "core/validate.h"
#include "cvparity/geometry.h"

#endif
