#ifndef CORE_CONNECTIVITY_CALL_H
#define CORE_CONNECTIVITY_CALL_H

#include "core/validate.h"
#include "cvparity/connectivity.h"

#endif
