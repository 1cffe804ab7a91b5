/* X(routine, variant family) for each routine that is complete. */
#define CVP_TEMPLATE_ROUTINES(X) X(match_template, template)
