#ifndef CORE_ARITHMETIC_CALL_H
#define CORE_ARITHMETIC_CALL_H

#include "core/validate.h"
#include "cvparity/arithmetic.h"

#endif
