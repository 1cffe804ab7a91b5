#ifndef CVPARITY_FILTER_H
#define CVPARITY_FILTER_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#endif
