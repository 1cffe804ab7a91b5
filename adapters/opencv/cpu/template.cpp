#include "cvparity/template.h"

#include "routines.hpp"

Routines template_routines() {
    return {};
}
