#ifndef CORE_CASCADE_CALL_H
#define CORE_CASCADE_CALL_H

#include "core/validate.h"
#include "cvparity/cascade.h"

#endif
