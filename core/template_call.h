#ifndef CORE_TEMPLATE_CALL_H
#define CORE_TEMPLATE_CALL_H

#include "core/validate.h"
#include "cvparity/template.h"

#endif
