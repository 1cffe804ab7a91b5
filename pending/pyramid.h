/* X(routine, variant family) for each routine that is complete. */
#define CVP_PYRAMID_ROUTINES(X) X(pyramid_build, pyramid_build) X(pyramid_layer, pyramid_layer)
