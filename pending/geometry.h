/* X(routine, variant family) for each routine that is complete. */
#define CVP_GEOMETRY_ROUTINES(X) X(transpose, transpose) X(flip, flip)
