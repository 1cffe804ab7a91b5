/* Lists of detected objects, judged exactly. */
#ifndef HARNESS_ROUTINES_CASCADE_JUDGE_H
#define HARNESS_ROUTINES_CASCADE_JUDGE_H

#include "cvparity/cascade.h"
#include "harness/base/finding.h"

typedef struct object_list {
    const cvp_cascade_object *objects;
    int64_t capacity;
    int32_t count; /* may exceed the capacity, or be a negative code */
} object_list;

extern const char *const object_columns[CVP_CASCADE_OBJECT_COLUMNS];

static inline int64_t listed_objects(const object_list *list) {
    return cvp_max(cvp_min(list->count, list->capacity), 0);
}

/* The same count, the same rows in the same order, and zeros after them. `must` holds as many rows as `got` shows;
 * `source` names it. */
void judge_same_objects(const object_list *got, const object_list *must, const char *source, finding *f);

/* For a backend with an order of its own: each row is a different one of `all`, which is complete. With
 * `largest_only`, it is any one of the largest. */
void judge_objects_in_any_order(const object_list *got, const object_list *all, const char *source, bool largest_only,
                                finding *f);

#endif
