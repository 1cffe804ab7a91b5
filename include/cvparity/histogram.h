#ifndef CVPARITY_HISTOGRAM_H
#define CVPARITY_HISTOGRAM_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#endif
