/* The matchers' default sweep: series and maps for people to read, then scattered shapes for `tune` to learn from. */
#include <inttypes.h>
#include <math.h>

#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/routines/match/grids.h"

/* The largest of the scattered shapes. Every result is judged, which bounds nq x k. */
enum { SWEPT_QUERIES = 8192, SWEPT_TRAIN_ROWS = 65536, SWEPT_RESULTS = 1 << 19 };

/* Each power of two, where kernels change class, with its neighbours. */
#define LENGTHS "len=1..5,7..9,15..17,31..33,48,63..65,96,127..129,192,255..257,384,511..513,768,1023,1024"
#define COUNTS "nq=1..4096:x4/nt=4..65536:x4"

static const char *const distances[] = {
    "f32/norm=l2", "f32/norm=l1",      "u8/norm=l1",  "u8/norm=l2",  "u8/norm=hamming",  "s8/norm=l1",
    "s8/norm=l2",  "s8/norm=hamming",  "u16/norm=l1", "u16/norm=l2", "u16/norm=hamming", "s16/norm=l1",
    "s16/norm=l2", "s16/norm=hamming", "s32/norm=l1", "s32/norm=l2", "s32/norm=hamming"};

typedef struct scatter {
    matcher routine;
    int32_t count; /* for each of the distances */
    int32_t longest, fewest_kept, most_kept;
    double most_pairs, most_elements; /* nq x nt, and that times len */
} scatter;

static const scatter scatters[] = {
    {MATCHER_KNN, 76, 1024, 1, 32, 0x1p31, 0x1p31},
    {MATCHER_KNN, 24, 4096, 33, 1024, 0x1p26, 0x1p30},
    {MATCHER_RADIUS, 8, 1024, 1, 32, 0x1p26, 0x1p29},
    {MATCHER_DISTANCES, 5, 1024, 1, 1, 0x1p20, 0x1p24}, /* every distance is judged again for every variant */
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

static void list_scattered(const scatter *s, grid *g) {
    const uint64_t key = random_key((uint64_t)s->routine, "sweep");
    for (int64_t index = 0, listed = 0; listed < (int64_t)s->count * CVP_COUNT(distances); index++) {
        const int64_t queries = spread(key, index, 2, SWEPT_QUERIES), rows = spread(key, index, 3, SWEPT_TRAIN_ROWS);
        const int64_t length = spread(key, index, 5, s->longest), kept = spread(key, index, 7, s->most_kept);
        const double pairs = (double)queries * (double)rows;
        if (kept < s->fewest_kept || queries * kept > SWEPT_RESULTS || pairs > s->most_pairs ||
            pairs * (double)length > s->most_elements)
            continue;
        short_text tail = {""};
        if (s->routine == MATCHER_KNN)
            append_text(tail.text, sizeof tail.text, "k=%" PRId64, kept);
        else if (s->routine == MATCHER_RADIUS)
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
        grid_add(g, "type=u8/norm=l2,hamming/len=32,256,2048/nq=4096/nt=4096/k=3,4,5");
        grid_add(g, "type=f32,u8/norm=l2/len=3000/nq=3,40,600/nt=30,900/k=1,12");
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
    for (const scatter *s = scatters; s < scatters + CVP_COUNT(scatters); s++)
        if (s->routine == routine)
            list_scattered(s, g);
}
