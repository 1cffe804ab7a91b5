#ifndef CVPARITY_ARITHMETIC_H
#define CVPARITY_ARITHMETIC_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#endif
