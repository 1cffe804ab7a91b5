/* The whole public API. */
#ifndef CVPARITY_H
#define CVPARITY_H

#include "cvparity/args.h"
#include "cvparity/arithmetic.h"
#include "cvparity/backend.h"
#include "cvparity/border.h"
#include "cvparity/cascade.h"
#include "cvparity/color.h"
#include "cvparity/connectivity.h"
#include "cvparity/denoise.h"
#include "cvparity/device.h"
#include "cvparity/filter.h"
#include "cvparity/geometry.h"
#include "cvparity/gpu.h"
#include "cvparity/histogram.h"
#include "cvparity/mat.h"
#include "cvparity/match.h"
#include "cvparity/matrix.h"
#include "cvparity/owned.h"
#include "cvparity/pairs.h"
#include "cvparity/pyramid.h"
#include "cvparity/reduce.h"
#include "cvparity/remap.h"
#include "cvparity/resize.h"
#include "cvparity/status.h"
#include "cvparity/surf.h"
#include "cvparity/surf_stages.h"
#include "cvparity/template.h"
#include "cvparity/version.h"
#include "cvparity/warp.h"

#endif
