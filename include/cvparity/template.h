#ifndef CVPARITY_TEMPLATE_H
#define CVPARITY_TEMPLATE_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#endif
