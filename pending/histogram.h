#define CVP_HISTOGRAM_ROUTINES(X) X(hist_even, histogram)
