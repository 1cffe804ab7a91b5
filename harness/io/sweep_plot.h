#ifndef HARNESS_IO_SWEEP_PLOT_H
#define HARNESS_IO_SWEEP_PLOT_H

#include "harness/analysis/series.h"

/* Draws time against the axis, a line per variant, into STEM.svg. Without gnuplot it fails, but leaves the script in
 * STEM.gp, to be drawn elsewhere with `gnuplot STEM.gp > STEM.svg`. */
cvp_status plot_series(const series *s, const char *machine, const char *stem);

#endif
