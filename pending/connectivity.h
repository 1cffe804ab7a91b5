/* X(routine, variant family) for each routine that is complete. */
#define CVP_CONNECTIVITY_ROUTINES(X) X(connectivity_mask, connectivity)
