/* X(routine, variant family) for each routine that is complete. */
#define CVP_DENOISE_ROUTINES(X) X(nl_means, denoise)
