/* A case with other values in its data operands. Shapes and settings stay, so a prepared call can run on it as it is.
 * The values are the case's own in another order, so they bring no new kind of value and cost about the same work. */
#ifndef HARNESS_ENGINE_TRIALS_OTHER_DATA_H
#define HARNESS_ENGINE_TRIALS_OTHER_DATA_H

#include "harness/engine/trials/trial.h"

/* Close `other` whatever these return. `kept` has a view per operand, with right outputs for the data that are left. */

/* Rolls the rows of every data operand, by an amount that differs from each `turn` to the next. Where the judge would
 * still pass `kept`, as it does for a sum, it also clears the largest values. */
cvp_status open_other_data(trial *other, const trial *base, const cvp_mat *kept, uint64_t turn);

/* Rolls them likewise, and changes a few values, so that even a key that ignores their order is new in each `turn`. */
cvp_status open_unseen_data(trial *other, const trial *base, uint64_t turn);

/* The data of `from` with one value of an operand changed, to 0 or to one that `base` has in that column; or, if `side`
 * is over 1, with a square of values cleared. CVP_UNSUPPORTED if the judge would still pass `kept`. */
cvp_status open_slightly_changed(trial *other, const trial *from, const cvp_mat *kept, const trial *base,
                                 int32_t operand_index, int64_t side, uint64_t key);

/* One call of an invocation that is prepared for `live`, whose `got` is right, with other data in those buffers. */
cvp_status call_on_other_data(const trial *base, stage *live, const invocation *v, finding *f);

/* Whether the judge of `t` objects to outputs that were right for other data. */
bool refuses_kept_result(const trial *t, const cvp_mat *kept);

#endif
