/* X(routine, variant family) for each routine that is complete. */
#define CVP_FILTER_ROUTINES(X) X(box_filter, filter) X(filter2d, filter) X(sep_filter2d, filter)
