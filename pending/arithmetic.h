/* X(routine, variant family) for each routine that is complete. */
#define CVP_ARITHMETIC_ROUTINES(X)
