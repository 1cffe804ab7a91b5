#ifndef CORE_HISTOGRAM_CALL_H
#define CORE_HISTOGRAM_CALL_H

#include "core/validate.h"
#include "cvparity/histogram.h"

#endif
