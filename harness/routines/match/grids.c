#include "harness/routines/match/grids.h"

#include <inttypes.h>

#include "core/base/types.h"
#include "harness/routines/common/mixtures.h"
#include "harness/routines/match/real_sets.h"

#define FILTER_FILLS "fill=offset,apart,clusters,scales,large,faint,outlier,near,ties,copies,equal,holes,reversed"

static const struct {
    grid_kind kind;
    matcher routine;
    const char *cases;
} listed[] = {
    /* Limits that no f32 holds must not be rounded to one. */
    {GRID_QUICK, MATCHER_RADIUS, "type=f32,u8/norm=l2/len=3/nq=20/nt=150/limit=0,1e-300,2,2.0000000001,inf/fill=small"},
    {GRID_QUICK, MATCHER_RADIUS, "type=f32/len=9/nq=20/nt=45/capacity=64/limit=1e300,inf/fill=nonfinite"},
    {GRID_QUICK, MATCHER_RADIUS,
     "type=u8,s16,f32/norm=l1,hamming/len=3/nq=20/nt=150/limit=2.9999999999,3.0000000001,5.0000000001/fill=small"},
    {GRID_FULL, MATCHER_RADIUS,
     "type=s8,s32/norm=l1,hamming/len=3/nq=20/nt=150/limit=1e-300,2.9999999999,3,3.0000000001,1e300/fill=small"},
    {GRID_QUICK, MATCHER_KNN, "type=f32,u8/len=8/nq=0,5/nt=0/images=0,3/mask=random"},
    {GRID_QUICK, MATCHER_MATCH, "len=8/nq=5/nt=0,700/with_image=1"},
    {GRID_QUICK, MATCHER_KNN, "len=8/nq=5/nt=1,700/k=2,40/with_image=1"},
    {GRID_QUICK, MATCHER_RADIUS, "len=8/nq=5/nt=45/with_image=1"},

    /* A limit that `hits` sets comes from the allowed pairs, so may leave a mask nothing to hide. */
    {GRID_QUICK, MATCHER_RADIUS, "len=8/nq=9/nt=45/capacity=64/limit=100/images=0,3/mask=sparse,rows,zero"},

    /* The largest sums of each type, in the nearest and in the farthest slot. */
    {GRID_QUICK, MATCHER_KNN, "type=u8,s16,s32/norm=l1,l2/len=8192/nq=5/nt=20/k=20/fill=extremes"},
    {GRID_FULL, MATCHER_KNN, "type=u8,s8,u16,s16,s32/norm=l1,l2/len=8192/nq=5/nt=40/fill=close"},
    {GRID_FULL, MATCHER_DISTANCES, "type=u8,s8,u16,s16,s32/norm=l1,l2,hamming/len=8192/nq=5/nt=20/fill=extremes"},
    {GRID_FULL, MATCHER_KNN, "type=f32/norm=l1,l2/len=8192/nq=9/nt=70/fill=small,offset"},

    /* More than 65,535 blocks of 16 rows. */
    {GRID_FULL, MATCHER_MATCH, "type=f32/norm=l2/len=4/nq=1048601/nt=5"},
    {GRID_FULL, MATCHER_MATCH, "type=s16/norm=l1/len=4/nq=23/nt=1048601/fill=planted/layout=roi"},
    {GRID_FULL, MATCHER_KNN, "type=u8/norm=hamming/len=4/nq=1048601/nt=5/k=2,3"},
    {GRID_FULL, MATCHER_KNN, "type=u8/norm=hamming/len=16/nq=12/nt=1048601/k=2,33/fill=planted"},
    {GRID_FULL, MATCHER_KNN, "type=f32/norm=l2/len=4/nq=12/nt=1048601/k=2,8/fill=planted"},
    {GRID_FULL, MATCHER_KNN, "type=s32/norm=l1/len=1/nq=2/nt=1048601/k=3/images=3/mask=random/fill=descending"},
    {GRID_FULL, MATCHER_RADIUS, "type=u8/norm=l1/len=4/nq=1048601/nt=5/hits=2/capacity=2"},
    {GRID_FULL, MATCHER_RADIUS, "type=f32/norm=l1/len=4/nq=3/nt=1048601/hits=20,100000/fill=planted"},
    {GRID_FULL, MATCHER_DISTANCES, "type=u8/norm=l1/len=4/nq=1048601/nt=2"},
    {GRID_FULL, MATCHER_DISTANCES, "type=f32/norm=l2/len=4/nq=2/nt=1048601"},

    /* Enough work to fill a device, inexact and exact. */
    {GRID_FULL, MATCHER_KNN, "type=f32/norm=l1,l2/len=128/nq=4096/nt=4096/fill=uniform,small,offset"},
    {GRID_FULL, MATCHER_KNN, "type=f16/norm=l2/len=256/nq=2100/nt=2048/fill=unit"},
    {GRID_FULL, MATCHER_KNN, "type=u8/norm=l1,l2,hamming/len=32/nq=4100/nt=3001/k=2,8"},
    {GRID_FULL, MATCHER_RADIUS, "type=f32/norm=l2/len=64/nq=4100/nt=3001/fill=uniform,small"},

    /* Enough rows that a filter samples them, cuts them into slices and runs out of room for candidates. */
    {GRID_QUICK, MATCHER_KNN, "type=f32/norm=l2/len=32/nq=2050/nt=3001/fill=uniform,near"},
    {GRID_QUICK, MATCHER_KNN, "type=u8/norm=l2,hamming/len=32/nq=2050/nt=3001/fill=copies"},
    {GRID_QUICK, MATCHER_KNN, "type=f32/norm=l2/len=64/nq=300/nt=700/fill=warped_surf"},
    {GRID_QUICK, MATCHER_RADIUS, "type=f32/norm=l2/len=32/nq=300/nt=4500/fill=near"},
    {GRID_QUICK, MATCHER_RADIUS, "type=f32,u8/norm=l2,hamming/len=32/nq=70/nt=2600/limit=1/fill=equal"},
    {GRID_FULL, MATCHER_MATCH, "type=f32/norm=l2/len=128/nq=2100/nt=4500/images=5/mask=some/fill=apart,near"},
    {GRID_FULL, MATCHER_KNN,
     "type=f32/norm=l2/len=64/nq=2100/nt=4500/fill=clusters,outlier,copies,equal,holes,reversed,warped_surf"},
    {GRID_FULL, MATCHER_KNN, "type=f32/norm=l2/len=64/nq=2100/nt=9001/k=32/fill=scales,near,reversed"},
    {GRID_FULL, MATCHER_KNN, "type=u8/norm=l2,hamming/len=64/nq=2100/nt=4500/k=8/fill=descending,equal"},
    {GRID_FULL, MATCHER_KNN, "type=s32/norm=hamming/len=16/nq=2100/nt=4500/k=32/images=5/mask=random"},
    {GRID_FULL, MATCHER_RADIUS, "type=f32/norm=l2/len=64/nq=2100/nt=4500/fill=holes,reversed"},
    {GRID_FULL, MATCHER_RADIUS, "type=s8/norm=l2,hamming/len=32/nq=2100/nt=4500/fill=ties"},

    /* Rows and lists too long for registers, with enough train rows to sample. */
    {GRID_QUICK, MATCHER_KNN, "type=f32,u8/norm=l2,hamming/len=520/nq=9/nt=2100/k=2,33"},
    {GRID_QUICK, MATCHER_KNN, "type=f32,u8/norm=l2/len=16/nq=5/nt=9001/k=1024"},
    {GRID_FULL, MATCHER_KNN, "type=f32,u8/norm=l2,hamming/len=513/nq=300/nt=2100/k=3,40/images=5/mask=random"},
    {GRID_FULL, MATCHER_KNN, "type=f32,s8/norm=l2,hamming/len=768/nq=70/nt=2100/k=8,100/fill=copies,equal"},
    {GRID_FULL, MATCHER_KNN, "type=f32/norm=l2/len=1024/nq=70/nt=2100/k=10/" FILTER_FILLS},
    {GRID_FULL, MATCHER_KNN, "type=f32/norm=l2/len=32/nq=70/nt=20001/k=100/" FILTER_FILLS},
    {GRID_FULL, MATCHER_KNN, "type=f32/norm=l2/len=32/nq=70/nt=512,513,639/k=128/" FILTER_FILLS ",nonfinite"},
    {GRID_FULL, MATCHER_KNN, "type=u8/norm=l2,hamming/len=32/nq=70/nt=512,640,700/k=128/mask=none,random,sparse"},
    {GRID_FULL, MATCHER_KNN, "type=f32,u8/norm=l2/len=32/nq=70/nt=20001/k=8,100/mask=band"},
    {GRID_FULL, MATCHER_KNN, "type=f32,f16,u8/norm=l2/len=2049,8192/nq=33/nt=700/k=20"},
    {GRID_FULL, MATCHER_KNN, "type=f32,u8/norm=l2,hamming/len=32/nq=40/nt=8191,8192,40000/k=1023,1024"},
    {GRID_FULL, MATCHER_RADIUS, "type=f32,u8/norm=l2,hamming/len=32,600/nq=70/nt=4500/hits=300/capacity=33,1024"},

    /* Few neighbours in registers, from few slices and many, at the lengths where a distance outgrows a key or a float.
     */
    {GRID_FULL, MATCHER_KNN,
     "type=u8/norm=l2,hamming/len=33,1024,1025/nq=70/nt=300,2100/k=1,2,3,4/fill=ties,extremes,opposite,descending"},
    {GRID_FULL, MATCHER_KNN, "type=u8/norm=l2/len=129,130,259/nq=9/nt=165,700/k=5,33/fill=extremes,opposite,equal"},

    /* Past 2^32 pairs, or past 2^31 or 2^32 bytes in one matrix. */
    {GRID_HUGE, MATCHER_KNN, "type=f32/norm=l2/len=64/nq=66000/nt=66000/fill=uniform,small"},
    {GRID_HUGE, MATCHER_KNN, "type=f32/norm=l2/len=128/nq=100000/nt=1000000"},
    {GRID_HUGE, MATCHER_KNN, "type=u8/norm=l1/len=128/nq=4/nt=34000000/fill=planted"},
    {GRID_HUGE, MATCHER_MATCH, "type=u8/norm=hamming/len=16/nq=47000/nt=47000/mask=random"},
    {GRID_HUGE, MATCHER_RADIUS, "type=u8/norm=hamming/len=32/nq=66000/nt=66000"},
    {GRID_HUGE, MATCHER_DISTANCES, "type=u8/norm=l1/len=4/nq=33000/nt=33000"},

    {GRID_BENCH_SHORT, MATCHER_MATCH, "type=u8/norm=l2/len=128/nq=2048/nt=2048"},
    {GRID_BENCH_SHORT, MATCHER_KNN, "type=f32/norm=l2/len=128/nq=1024/nt=1024"},
    {GRID_BENCH_SHORT, MATCHER_KNN, "type=u8/norm=l1/len=128/nq=2048/nt=2048"},
    {GRID_BENCH_SHORT, MATCHER_KNN, "type=u8/norm=hamming/len=32/nq=4096/nt=4096"},
    {GRID_BENCH_SHORT, MATCHER_RADIUS, "type=f32/norm=l2/len=64/nq=2048/nt=2048"},
    {GRID_BENCH_SHORT, MATCHER_DISTANCES, "type=f32/norm=l2/len=64/nq=1024/nt=1024"},

    {GRID_BENCH, MATCHER_MATCH, "type=f32/norm=l2/len=128/nq=16384/nt=16384"},
    {GRID_BENCH, MATCHER_KNN, "type=u8,s8,u16,s16,s32,f32/norm=l1,l2/len=128/nq=4096/nt=4096"},
    {GRID_BENCH, MATCHER_KNN, "type=f16/norm=l2/len=256/nq=4096/nt=4096/fill=unit"},
    {GRID_BENCH, MATCHER_KNN, "type=s8,u16,s16,s32/norm=hamming/len=32/nq=4096/nt=4096"},
    {GRID_BENCH, MATCHER_KNN, "type=f32,u8/norm=l1,l2/len=128/nq=16384/nt=16384"},
    {GRID_BENCH, MATCHER_KNN, "type=f32/norm=l2/len=64/nq=16384/nt=16384"},
    {GRID_BENCH, MATCHER_KNN, "type=f32/norm=l2/len=128/nq=16384/nt=16384/k=8,32"},
    {GRID_BENCH, MATCHER_KNN, "type=f32/norm=l2/len=128/nq=4096/nt=16384/k=100,1024"},
    {GRID_BENCH, MATCHER_KNN, "type=f32/norm=l2/len=256,512,768/nq=16384/nt=16384"},
    {GRID_BENCH, MATCHER_KNN, "type=f32/norm=l2/len=128/nq=16384/nt=16384/" FILTER_FILLS},
    {GRID_BENCH, MATCHER_KNN, "type=f32/norm=l2/len=128/nq=16384/nt=16384/k=2,8/fill=video"},
    {GRID_BENCH, MATCHER_KNN, "type=f32/norm=l2/len=64/nq=16384/nt=16384/fill=warped_surf"},
    {GRID_BENCH, MATCHER_KNN, "type=f32,u8/norm=l2/len=128/nq=16384/nt=16384/fill=ties,equal,descending"},
    {GRID_BENCH, MATCHER_KNN, "type=u8/norm=hamming/len=32/nq=16384/nt=16384/fill=ties,equal,descending"},
    {GRID_BENCH, MATCHER_KNN, "type=f32/norm=l2/len=128/nq=4096/nt=4096/mask=random"},
    {GRID_BENCH, MATCHER_KNN, "type=f32/norm=l2/len=128/nq=4096/nt=4096/images=8"},
    {GRID_BENCH, MATCHER_KNN, "type=u8/norm=hamming/len=32/nq=16384/nt=16384"},
    {GRID_BENCH, MATCHER_KNN, "type=f32/norm=l2/len=128/nq=16/nt=1000000"},
    {GRID_BENCH, MATCHER_KNN, "type=u8/norm=hamming/len=32/nq=16/nt=1000000"},
    {GRID_BENCH, MATCHER_RADIUS, "type=f32/norm=l2/len=128/nq=16384/nt=16384"},
    {GRID_BENCH, MATCHER_DISTANCES, "type=f32/norm=l2/len=128/nq=4096/nt=4096"},

    {GRID_SWEEP_SHORT, MATCHER_KNN, "type=f32/norm=l2/len=32,64,65,128,129,192,256,257/nq=1024/nt=1024"},
};

static void list_real_sets(matcher routine, grid_kind kind, grid *g) {
    static const char *const tails[][MATCHER_COUNT] = {
        [GRID_QUICK] = {[MATCHER_MATCH] = "", [MATCHER_KNN] = "/k=2,8"},
        [GRID_FULL] = {"/images=5/layout=pitched", "/k=3,40/images=4/layout=roi", "/hits=10", "/layout=pitched"},
    };
    for (match_fill fill = 0; fill < FILL_COUNT; fill++) {
        const real_set *set = real_set_of(fill);
        if (set && tails[kind][routine])
            grid_add(g, "type=%s/norm=%s/len=%" PRId64 "/nq=%" PRId64 "/nt=%" PRId64 "/fill=%s%s",
                     cvp_type_name(set->type), match_norm_name(set->norm), set->length, set->queries, set->train_rows,
                     match_fill_names[fill], tails[kind][routine]);
    }
}

/* What every matcher gets at the quick level, whatever the draws of the edges give it. */
static void list_limits(matcher routine, grid *g) {
    const char *all = routine == MATCHER_RADIUS ? "/limit=inf/capacity=3,0" : "";
    grid_add(g, "len=8/nq=9/nt=45/images=0,3/mask=empty");
    /* Indices, counts and launch grids past 16 bits. */
    grid_add(g, "type=f32/len=4/nq=70001/nt=3%s", all);
    /* A mask must follow its queries and train rows from batch to batch. */
    grid_add(g, "type=u8,f32/len=4/nq=9001/nt=5/mask=random%s", all);
    grid_add(g, "type=u8,f32/len=4/nq=5/nt=9001/mask=random%s", all);
    grid_add(g, "type=u8/norm=l1/len=4/nq=2/nt=70001/fill=descending,planted%s", all);
    if (routine == MATCHER_KNN) /* a long list whose rows all come from one slice of a split search */
        grid_add(g, "type=u8,f32/len=8/nq=9/nt=9001/k=40,100/fill=bunched");
    /* Sums of each type beyond what f32 and 32 bits hold. */
    grid_add(g, "type=u8,s8,u16,s16,s32/norm=l1,l2/len=8192/nq=3/nt=5/fill=extremes%s", all);
    grid_add(g, "type=s32/norm=hamming/len=8192/nq=3/nt=5/fill=extremes%s", all);
}

/* Operands that differ in layout or share memory, and collections whose first or second image alone has no mask. */
static void list_arrangements(matcher routine, grid *g) {
    grid_add(g, "type=u8,f32/norm=l1,l2/len=16,64/nq=9/nt=45/layout=roi_first,roi_second,roi_third");
    grid_add(g, "type=u8/norm=hamming/len=32/nq=9/nt=48/mask=random/" MIXED_LAYOUTS);
    grid_add(g, "type=f16/len=16/nq=9/nt=45/layout=roi_first,roi_second");
    grid_add(g, "type=u8,f32/len=16/nq=9,45/nt=45/self=1/layout=contiguous,roi");
    grid_add(g, "len=4/nq=9/nt=40,41,42,43/images=2,3/mask=some");
    /* More than one tile each way, and a remainder, with each length of list. */
    for (int32_t i = 0; i < MATCH_PAIR_COUNT && routine == MATCHER_KNN; i++)
        grid_add(g, "type=%s/norm=%s/len=4/nq=131/nt=150/k=%d", cvp_type_name(match_pairs[i].type),
                 match_norm_name(match_pairs[i].norm), i % 2 ? 17 : 5);
}

void match_list_cases(const suite *self, grid_kind kind, grid *g) {
    const matcher routine = matcher_of(self);
    if (kind == GRID_QUICK || kind == GRID_FULL) {
        match_list_edges(routine, kind, g);
        list_real_sets(routine, kind, g);
    }
    if (kind == GRID_QUICK) {
        list_limits(routine, g);
        list_arrangements(routine, g);
        grid_add(g, LEARNED_DESCRIPTORS "/nq=5/nt=20");
    }
    if (kind == GRID_SWEEP)
        match_list_sweep(routine, g);
    for (int32_t i = 0; i < CVP_COUNT(listed); i++)
        if (listed[i].kind == kind && listed[i].routine == routine)
            grid_add(g, "%s", listed[i].cases);
}
