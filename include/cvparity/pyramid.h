#ifndef CVPARITY_PYRAMID_H
#define CVPARITY_PYRAMID_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#endif
