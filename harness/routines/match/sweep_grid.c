/* The matchers' default sweep: series and maps for people to read, then scattered shapes for `tune` to learn from. */
#include <inttypes.h>
#include <math.h>

#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/routines/match/grids.h"

/* The largest of the scattered shapes. */
enum { SWEPT_LENGTH = 1024, SWEPT_QUERIES = 8192, SWEPT_TRAIN_ROWS = 65536, SWEPT_KEPT = 32 };
#define SWEPT_ELEMENTS 0x1p31 /* nq x nt x len, for knn */

/* Each power of two, where kernels change class, with its neighbours. */
#define LENGTHS "len=1..5,7..9,15..17,31..33,48,63..65,96,127..129,192,255..257,384,511..513,768,1023,1024"
#define COUNTS "nq=1..4096:x4/nt=4..65536:x4"

static const char *const distances[] = {
    "f32/norm=l2", "f32/norm=l1",      "u8/norm=l1",  "u8/norm=l2",  "u8/norm=hamming",  "s8/norm=l1",
    "s8/norm=l2",  "s8/norm=hamming",  "u16/norm=l1", "u16/norm=l2", "u16/norm=hamming", "s16/norm=l1",
    "s16/norm=l2", "s16/norm=hamming", "s32/norm=l1", "s32/norm=l2", "s32/norm=hamming"};

static const struct {
    int32_t count;
    double most_pairs, most_elements; /* nq x nt, and that times len */
} scatters[MATCHER_COUNT] = {
    [MATCHER_KNN] = {100 * CVP_COUNT(distances), SWEPT_ELEMENTS, SWEPT_ELEMENTS},
    [MATCHER_RADIUS] = {8 * CVP_COUNT(distances), 0x1p26, 0x1p29},
    /* Every distance is judged again for every variant. */
    [MATCHER_DISTANCES] = {5 * CVP_COUNT(distances), 0x1p20, 0x1p24},
};

/* Log-uniform from 1 to `most`: a Halton sequence, turned by a seeded offset. Any first part of it covers the range
 * evenly, and so does every 17th point, since 17 is none of the bases. */
static int64_t spread(uint64_t key, int64_t index, int32_t base, int64_t most) {
    double share = random_unit(key, (uint64_t)base), weight = 1;
    for (; index > 0; index /= base) {
        weight /= base;
        share += weight * (double)(index % base);
    }
    return cvp_min((int64_t)pow((double)most + 1, share - floor(share)), most);
}

static void list_scattered(matcher routine, grid *g) {
    const uint64_t key = random_key((uint64_t)routine, "sweep");
    for (int64_t index = 0, listed = 0; listed < scatters[routine].count; index++) {
        const int64_t queries = spread(key, index, 2, SWEPT_QUERIES), rows = spread(key, index, 3, SWEPT_TRAIN_ROWS);
        const int64_t length = spread(key, index, 5, SWEPT_LENGTH), kept = spread(key, index, 7, SWEPT_KEPT);
        const double pairs = (double)queries * (double)rows;
        if (pairs > scatters[routine].most_pairs || pairs * (double)length > scatters[routine].most_elements)
            continue;
        short_text tail = {""};
        if (routine == MATCHER_KNN)
            append_text(tail.text, sizeof tail.text, "k=%" PRId64, kept);
        else if (routine == MATCHER_RADIUS)
            append_text(tail.text, sizeof tail.text, "capacity=%" PRId64 "/hits=%" PRId64, kept, (kept + 2) / 3);
        grid_add(g, "type=%s/len=%" PRId64 "/nq=%" PRId64 "/nt=%" PRId64 "/%s", distances[index % CVP_COUNT(distances)],
                 length, queries, rows, tail.text);
        listed++;
    }
}

void match_list_sweep(matcher routine, grid *g) {
    if (routine == MATCHER_KNN) {
        grid_add(g, "type=f32/norm=l2/" LENGTHS "/nq=4096/nt=4096");
        grid_add(g, "type=u8/norm=l1,l2,hamming/" LENGTHS "/nq=4096/nt=4096");
        grid_add(g, "type=f32,u8/norm=l2/len=1024,1025,2048,4096/nq=1024/nt=2048");
        grid_add(g, "type=f32,u8/norm=l2/len=128/nq=512/nt=16384/k=16,32,33,64,128,256,1024");
        grid_add(g, "type=f32/norm=l2/len=128/" COUNTS);
        grid_add(g, "type=u8/norm=hamming/len=32/" COUNTS);
        grid_add(g, "type=f32/norm=l2/len=128/nq=4,16/nt=262144,1000000");
        grid_add(g, "type=u8/norm=hamming/len=32/nq=4,16/nt=262144,1000000");
    }
    if (routine == MATCHER_RADIUS)
        grid_add(g, "type=f32/norm=l2/len=64,512/nq=128..8192:x8/nt=32..8192:x4/hits=10");
    if (routine != MATCHER_MATCH)
        grid_add(g, "type=f16/norm=l2/len=64,256/nq=16,256/nt=16..4096:x16");
    if (routine == MATCHER_KNN || routine == MATCHER_RADIUS)
        grid_add(g, "type=f16/norm=l2/len=64,256/nq=4096/nt=16..4096:x16");
    list_scattered(routine, g);
}
