/* The whole public API. */
#ifndef CVPARITY_H
#define CVPARITY_H

#include "cvparity/backend.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"
#include "cvparity/match.h"
#include "cvparity/matrix.h"
#include "cvparity/owned.h"
#include "cvparity/reduce.h"
#include "cvparity/status.h"
#include "cvparity/surf.h"
#include "cvparity/surf_stages.h"
#include "cvparity/version.h"

#endif
