/* X(routine, variant family) for each routine that is complete. */
#define CVP_CASCADE_ROUTINES(X) X(cascade_detect, cascade)
