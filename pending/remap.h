/* X(routine, variant family) for each routine that is complete. */
#define CVP_REMAP_ROUTINES(X) X(remap, remap)
