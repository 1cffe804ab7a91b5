/* One scorer, included once per type and norm with these defined:
 * NAME, ELEMENT (as stored), WIDE (as subtracted), SUM (cannot overflow at the longest length), SUM_IS_FLOAT and
 * TERM(difference). VALUE(element) is needed only where C has no such type. */

#ifndef VALUE
#define VALUE(element) (element)
#endif

CVP_HOT static void NAME(cvp_score_block *block) {
    const int64_t length = block->train.cols;
    WIDE *const widened = block->workspace;
    for (int32_t member = 0; member < CVP_SCORE_GROUP; member++)
        for (int64_t i = 0; i < length; i++)
            widened[member * length + i] = (WIDE)VALUE(((const ELEMENT *)block->queries[member])[i]);

    const WIDE *q0 = widened, *q1 = q0 + length, *q2 = q1 + length, *q3 = q2 + length;
    for (int64_t row = 0; row < block->train.rows; row++) {
        const ELEMENT *train = cvp_row(&block->train, row);
        SUM s0 = 0, s1 = 0, s2 = 0, s3 = 0;
/* Float sums need leave to be reordered. Integer sums do better without it: the compiler then finds packed-byte code.
 */
#if SUM_IS_FLOAT
#pragma omp simd reduction(+ : s0, s1, s2, s3)
#endif
        for (int64_t i = 0; i < length; i++) {
            const WIDE t = (WIDE)VALUE(train[i]);
            s0 += TERM(q0[i] - t);
            s1 += TERM(q1[i] - t);
            s2 += TERM(q2[i] - t);
            s3 += TERM(q3[i] - t);
        }
        block->scores[0][row] = (double)s0;
        block->scores[1][row] = (double)s1;
        block->scores[2][row] = (double)s2;
        block->scores[3][row] = (double)s3;
    }
}

#undef NAME
#undef ELEMENT
#undef WIDE
#undef SUM
#undef SUM_IS_FLOAT
#undef TERM
#undef VALUE
