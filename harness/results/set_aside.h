/* Earlier results make way for new ones, and are kept in FOLDER/earlier/LABEL-N. Names are relative to the folder. */
#ifndef HARNESS_RESULTS_SET_ASIDE_H
#define HARNESS_RESULTS_SET_ASIDE_H

#include "harness/base/text_pool.h"

/* Start with the folder and the label, and the rest zero. */
typedef struct set_aside {
    const char *folder, *label;
    char *place; /* NULL until it is needed */
    text_pool moved;
} set_aside;

/* Makes the place, unless that is done. */
cvp_status set_aside_open(set_aside *a);

/* Moves a file or a folder there, if it exists. */
cvp_status set_aside_move(set_aside *a, const char *name);

/* Gives a complete file, `draft`, its name. One that has the name and other contents is set aside. The draft is gone
 * whatever this returns. */
cvp_status set_aside_replace(set_aside *a, const char *name, const char *draft);

/* The same for a file's text. */
cvp_status set_aside_write(set_aside *a, const char *name, const char *text);

/* Moves everything back. The place goes too, unless something else is in it. */
void set_aside_undo(set_aside *a);

/* Says on standard error where the files went, if any did, and frees the rest. */
void set_aside_close(set_aside *a);

#endif
