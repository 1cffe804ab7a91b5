#ifndef CVPARITY_DENOISE_H
#define CVPARITY_DENOISE_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#endif
