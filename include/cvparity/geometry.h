#ifndef CVPARITY_GEOMETRY_H
#define CVPARITY_GEOMETRY_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#endif
