#ifndef CVPARITY_CASCADE_H
#define CVPARITY_CASCADE_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#endif
