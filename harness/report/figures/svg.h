/* The files that gnuplot draws. */
#ifndef HARNESS_REPORT_FIGURES_SVG_H
#define HARNESS_REPORT_FIGURES_SVG_H

#include "core/base/base.h"

#define NO_GNUPLOT "gnuplot is not installed"
#define SVG_MARK "Produced by GNUPLOT"

/* gnuplot ends well even if the disk took only a part of the picture. */
cvp_status require_whole_svg(const char *path);

#endif
