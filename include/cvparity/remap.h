#ifndef CVPARITY_REMAP_H
#define CVPARITY_REMAP_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#endif
