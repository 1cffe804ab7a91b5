/* SVG figures of one or more panels, through gnuplot. */
#ifndef HARNESS_REPORT_FIGURES_FIGURE_H
#define HARNESS_REPORT_FIGURES_FIGURE_H

#include <stdio.h>

#include "core/base/base.h"

typedef struct figure {
    FILE *script; /* the panels' commands */
    FILE *points; /* the rows of the latest datablock */
    char *text, *blocks_text;
    size_t size, blocks_size;
    int32_t blocks;
    const char *machine;
    const char *album; /* NULL, or the plain name of a figure whose panels are the files ALBUM-1.svg, ALBUM-2.svg... */
    int32_t panels;
    int32_t columns, panel_width, panel_height; /* may be changed until it is drawn */
} figure;

/* The figure must stay where it is until figure_draw. */
void figure_open(figure *f, const char *machine);

/* Starts a panel from default settings, under a title of two lines. */
void figure_panel(figure *f, const char *subject, const char *explanation);

/* Writes `before`, the quoted text, and `after`. */
void figure_text(const figure *f, const char *before, const char *text, const char *after);

/* Starts a datablock, whose rows then go to `points`, and writes `before` and its name into the script. All blocks come
 * ahead of the panels, since gnuplot 6 cannot read data inside a multiplot without a warning. */
void figure_block(figure *f, const char *before);

/* Okabe and Ito's colours, which colour-blind readers can tell apart. They repeat. */
const char *figure_colour(int32_t index);

/* The families of variants met so far. A family is named before a variant's hyphen, or by its first tunable. */
typedef struct family_list {
    char names[8][32];
    int32_t count;
} family_list;

/* The number of the variant's family, for figure_colour. */
int32_t family_of(family_list *families, const char *variant);

/* Draws into STEM.svg unless there is no panel, and frees the figure. A script that fails is left in STEM.gp. */
cvp_status figure_draw(figure *f, const char *stem);

/* Likewise for an album, whose files all come from one gnuplot process. */
cvp_status figure_draw_album(figure *f, const char *folder);

#endif
