/* The panels of a sweep's figures. Each function adds none if the sweep has nothing for it. */
#ifndef HARNESS_REPORT_FIGURES_SWEEP_PLOT_H
#define HARNESS_REPORT_FIGURES_SWEEP_PLOT_H

#include "harness/report/figures/figure.h"
#include "harness/results/run_file.h"
#include "harness/tuning/series.h"

/* Time against the axis, a line per variant, with the changes of winner marked. */
void plot_times(figure *f, const series *s);

/* A heat map of variants against the axis: time over the winner's. */
void plot_shapes(figure *f, const series *s);

/* In sweep_overview.c. The winners over queries x train rows, in the sweep's larger grids. */
void plot_winners(figure *f, const standing_list *all);

/* What legacy, and auto beside it, cost over the winner in each case. */
void plot_legacy(figure *f, const standing_list *all);

/* Each case's winner under the card's ceilings, a panel per arithmetic unit. */
void plot_roofline(figure *f, const standing_list *all, const run_file *run);

/* In tunable_plot.c. Time against the values of each --define, for some cases of each routine. */
void plot_tunables(figure *f, const standing_list *all, const run_file *run);

/* The families of the first case, also if they declined it, so that each has one colour in all panels. */
family_list families_of(const series *s);

/* Names axis 'x' or 'y' after one of the case's parameters. */
void label_axis(const figure *f, char axis, const test_case *c, const char *key);

#endif
