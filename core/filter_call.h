#ifndef CORE_FILTER_CALL_H
#define CORE_FILTER_CALL_H

#include "core/validate.h"
#include "cvparity/filter.h"

#endif
