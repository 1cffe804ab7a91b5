#ifndef CVPARITY_CONNECTIVITY_H
#define CVPARITY_CONNECTIVITY_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#endif
