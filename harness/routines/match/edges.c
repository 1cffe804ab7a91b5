/* The small check cases. Their full product would be millions, so each section walks one parameter through its edges
 * while type and norm rotate and all else is drawn, with a fixed seed, from values that are themselves awkward. */
#include <inttypes.h>
#include <stdio.h>

#include "core/base/types.h"
#include "harness/base/random.h"
#include "harness/routines/common/mixtures.h"
#include "harness/routines/match/grids.h"
#include "harness/routines/match/recipe.h"

typedef struct draft {
    match_recipe data;
    int64_t k, hits, capacity;
    layout layout;
    int64_t turn; /* rises by one from case to case */
} draft;

typedef struct value_list {
    const int64_t *values;
    int32_t count;
} value_list;

#define VALUES(...)                                                                                                    \
    { (const int64_t[]){__VA_ARGS__}, CVP_COUNT(((const int64_t[]){__VA_ARGS__})) }
#define PICK(d, purpose, ...) pick(d, purpose, (value_list)VALUES(__VA_ARGS__))

/* Each purpose has its own draw, so the order of evaluation does not matter. */
static int64_t pick(const draft *d, const char *purpose, value_list list) {
    return list.values[random_below(random_key(d->data.key, purpose), 0, list.count)];
}

static draft draw_background(match_pair pair, uint64_t key) {
    draft d = {.data = {.type = pair.type, .norm = pair.norm, .key = key}};
    d.data.length = PICK(&d, "len", 5, 16, 24, 32, 61, 64, 128, 130);
    d.data.queries = PICK(&d, "nq", 3, 9, 20, 37, 70, 131);
    d.data.train_rows = PICK(&d, "nt", 45, 97, 150, 261, 530);
    d.data.images = PICK(&d, "images", 0, 0, 0, 0, 0, 3);
    d.data.mask = (match_mask)PICK(&d, "mask", MASK_NONE, MASK_NONE, MASK_NONE, MASK_NONE, MASK_RANDOM);
    d.data.fill = (match_fill)PICK(&d, "fill", FILL_UNIFORM, FILL_UNIFORM, FILL_SMALL, FILL_TIES, FILL_PLANTED);
    d.k = PICK(&d, "k", 2, 2, 2, 3, 8, 32, 33);
    d.hits = PICK(&d, "hits", 1, 5, 10, 40);
    d.capacity = PICK(&d, "capacity", 2, 8, 32, 32, 33);
    d.layout = (layout)PICK(&d, "layout", LAYOUT_CONTIGUOUS, LAYOUT_CONTIGUOUS, LAYOUT_PITCHED, LAYOUT_ROI);
    return d;
}

static void set_length(draft *d, int64_t length) {
    d->data.length = length;
    if (length > 300) {
        d->data.queries = PICK(d, "nq", 3, 9, 17);
        d->data.train_rows = PICK(d, "nt", 45, 131);
    }
}

/* k=2 has kernels of its own for each class of length. */
static void set_class_length(draft *d, int64_t length) {
    set_length(d, length);
    d->k = 2;
}

static void set_queries(draft *d, int64_t queries) {
    d->data.queries = queries;
}

static void set_train_rows(draft *d, int64_t rows) {
    d->data.train_rows = rows;
}

/* With few queries, a matcher cuts the train rows into slices and merges their results. */
static void set_sliced_rows(draft *d, int64_t rows) {
    d->data.train_rows = rows;
    d->data.queries = rows > 10000 ? PICK(d, "nq", 1, 3, 8) : PICK(d, "nq", 1, 8, 16, 17, 33);
    d->data.length = PICK(d, "len", 7, 16, 32, 64);
    d->data.fill = (match_fill)PICK(d, "fill", FILL_UNIFORM, FILL_TIES, FILL_PLANTED, FILL_DESCENDING);
}

/* Lists that stay short, just fill, and overflow. */
static void set_slots(draft *d, int64_t slots) {
    d->k = d->capacity = slots;
    d->hits = PICK(d, "hits", slots / 2 + 1, slots + 1, 2 * slots + 3);
    d->data.train_rows = PICK(d, "nt", cvp_max(slots - 1, 1), slots + 1, 2 * slots + 77, 3 * slots + 300);
    d->data.fill = (match_fill)PICK(d, "fill", FILL_UNIFORM, FILL_SMALL, FILL_TIES, FILL_DESCENDING);
    if (slots > 100) {
        d->data.queries = PICK(d, "nq", 1, 9, 17);
        d->data.length = PICK(d, "len", 7, 16, 32);
    }
}

static void set_images(draft *d, int64_t images) {
    d->data.images = images;
    d->data.train_rows = PICK(d, "nt", 97, 530, 1500);
    d->data.mask = (match_mask)PICK(d, "mask", MASK_NONE, MASK_NONE, MASK_RANDOM, images > 1 ? MASK_SOME : MASK_ROWS);
}

static void set_mask(draft *d, int64_t mask) {
    d->data.mask = (match_mask)mask;
    d->data.images = mask == MASK_SOME ? PICK(d, "images", 2, 5) : PICK(d, "images", 0, 0, 4);
}

static void set_fill(draft *d, int64_t fill) {
    d->data.fill = (match_fill)fill;
    if (fill == FILL_CLOSE)
        set_length(d, cvp_type_size(d->data.type) == 1 ? PICK(d, "len", 300, 1040) : PICK(d, "len", 9, 64, 300));
}

/* Infinite distances come last, so they are listed only where few rows compete. */
static void set_float_fill(draft *d, int64_t fill) {
    d->data.fill = (match_fill)fill;
    d->data.queries = PICK(d, "nq", 20, 37, 70);
    d->data.train_rows = PICK(d, "nt", 3, 12, 35, 150);
    d->hits = d->data.train_rows * PICK(d, "hits", 1, 2, 4) / 4;
}

static void set_offset_length(draft *d, int64_t length) {
    set_length(d, length);
    d->data.fill = FILL_OFFSET;
}

/* Up to 32 neighbours fit in a warp. Enough rows compete that a filter must drop most. */
static void set_filter_fill(draft *d, int64_t fill) {
    static const int64_t neighbours[] = {2, 8, 32, 33};
    d->data.fill = (match_fill)fill;
    d->data.length = PICK(d, "len", 24, 64, 128, 130);
    d->data.queries = PICK(d, "nq", 37, 70, 131);
    d->data.train_rows = PICK(d, "nt", 530, 1100, 2600);
    d->data.images = PICK(d, "images", 0, 0, 3);
    d->data.mask = (match_mask)PICK(d, "mask", MASK_NONE, MASK_NONE, MASK_NONE, MASK_RANDOM, MASK_ROWS);
    d->k = neighbours[d->turn % CVP_COUNT(neighbours)];
}

static void set_tensor_background(draft *d) {
    d->data.queries = PICK(d, "nq", 20, 70, 131);
    d->data.train_rows = PICK(d, "nt", 150, 261, 530);
    d->k = PICK(d, "k", 1, 2, 2, 8, 32);
}

/* `edge` is a multiple of 32 bytes, plus or minus one element. The matrix units take f32 as f16. */
static void set_operand_bytes(draft *d, int64_t edge) {
    const int64_t bytes = (edge + 1) / 32 * 32;
    set_tensor_background(d);
    d->data.length = bytes / (d->data.type == CVP_F32 ? 2 : 1) + edge - bytes;
}

static void set_tensor_queries(draft *d, int64_t queries) {
    set_tensor_background(d);
    d->data.queries = queries;
}

static void set_tensor_rows(draft *d, int64_t rows) {
    set_tensor_background(d);
    d->data.train_rows = rows;
}

typedef enum pair_choice { ANY_PAIR, F32_PAIRS, F32_L2, F16_L2, TENSOR_PAIRS } pair_choice;

typedef struct section {
    const char *name; /* seeds its draws */
    void (*set)(draft *d, int64_t value);
    pair_choice pairs;
    int32_t quick[MATCHER_COUNT], full[MATCHER_COUNT]; /* cases per value, for match, knn, radius and distances */
    value_list edges;
} section;

/* Edges in bytes (16, 64, 128, 256) fall on these lengths for every element size. */
#define CLASS_LENGTHS VALUES(1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257)
#define OFFSET_LENGTHS VALUES(3, 16, 33, 64, 100, 128, 200, 256, 300, 1000)

/* clang-format off */
static const section sections[] = {
    {"classes", set_class_length, ANY_PAIR, {2, 3, 2, 2}, {10, 17, 7, 8}, CLASS_LENGTHS},
    {"lengths", set_length, ANY_PAIR, {0, 1, 0, 0}, {0, 4, 0, 0}, CLASS_LENGTHS},
    {"aligned and long", set_length, ANY_PAIR, {1, 1, 1, 1}, {2, 5, 2, 2},
     VALUES(12, 20, 48, 80, 144, 192, 272, 511, 512, 513, 1000, 4097, 8191, 8192)},
    {"queries", set_queries, ANY_PAIR, {1, 2, 1, 1}, {2, 4, 2, 2},
     VALUES(0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 257)},
    {"train rows", set_train_rows, ANY_PAIR, {1, 2, 1, 1}, {2, 4, 2, 2},
     VALUES(0, 1, 2, 3, 15, 16, 17, 31, 32, 33, 127, 128, 129, 255, 256, 257, 1025)},
    {"slices", set_sliced_rows, ANY_PAIR, {2, 3, 2, 1}, {4, 8, 4, 1}, VALUES(2047, 4096, 4097, 20011, 70001)},
    {"k", set_slots, ANY_PAIR, {0, 4, 0, 0}, {0, 11, 0, 0}, VALUES(1, 2, 3, 4, 8, 16, 31, 32, 33, 64, 100, 1023, 1024)},
    {"capacity", set_slots, ANY_PAIR, {0, 0, 4, 0}, {0, 0, 11, 0},
     VALUES(0, 1, 2, 3, 31, 32, 33, 100, 1024, 1025, 2500)},
    {"images", set_images, ANY_PAIR, {1, 2, 1, 1}, {2, 4, 3, 2}, VALUES(1, 2, 3, 5, 9, 64, 65, 100, 300)},
    {"masks", set_mask, ANY_PAIR, {2, 3, 2, 2}, {4, 6, 4, 3},
     VALUES(MASK_RANDOM, MASK_SPARSE, MASK_ROWS, MASK_SOME, MASK_ZERO)},
    {"fills", set_fill, ANY_PAIR, {3, 6, 3, 2}, {7, 17, 7, 4},
     VALUES(FILL_SMALL, FILL_TIES, FILL_DESCENDING, FILL_EXTREMES, FILL_CLOSE, FILL_PLANTED)},
    {"float fills", set_float_fill, F32_PAIRS, {2, 4, 4, 2}, {6, 12, 8, 4},
     VALUES(FILL_NONFINITE, FILL_TINY, FILL_OVERFLOW)},
    {"f32 l2 offsets", set_offset_length, F32_L2, {1, 1, 1, 1}, {0, 2, 0, 0}, OFFSET_LENGTHS},
    {"offsets", set_offset_length, ANY_PAIR, {0, 1, 0, 0}, {2, 3, 2, 1}, OFFSET_LENGTHS},
    {"filter fills", set_filter_fill, F32_L2, {1, 3, 1, 1}, {1, 4, 1, 0},
     VALUES(FILL_COPIES, FILL_EQUAL, FILL_APART, FILL_CLUSTERS, FILL_SCALES, FILL_LARGE, FILL_FAINT, FILL_OUTLIER,
            FILL_NEAR, FILL_HOLES, FILL_REVERSED)},
    {"operand bytes", set_operand_bytes, TENSOR_PAIRS, {0, 1, 0, 0}, {0, 4, 1, 0},
     VALUES(31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025)},
    {"tensor queries", set_tensor_queries, TENSOR_PAIRS, {0, 1, 0, 0}, {0, 3, 1, 0},
     VALUES(15, 16, 17, 63, 64, 65, 255, 256, 257, 511, 512, 513)},
    {"tensor rows", set_tensor_rows, TENSOR_PAIRS, {0, 1, 1, 0}, {1, 3, 0, 0}, VALUES(7, 8, 9, 63, 64, 65)},
    {"f16 lengths", set_length, F16_L2, {1, 1, 1, 1}, {2, 4, 2, 2}, VALUES(1, 3, 4, 7, 8, 9, 64, 255, 256, 513, 4096)},
    {"f16 images", set_images, F16_L2, {1, 1, 1, 1}, {2, 2, 2, 2}, VALUES(1, 3, 100)},
    {"f16 fills", set_float_fill, F16_L2, {1, 1, 1, 1}, {3, 6, 3, 2},
     VALUES(FILL_NONFINITE, FILL_TINY, FILL_EXTREMES, FILL_OFFSET, FILL_OPPOSITE)},
    {"f16 filter fills", set_filter_fill, F16_L2, {0, 1, 0, 0}, {1, 4, 1, 0},
     VALUES(FILL_UNIT, FILL_REAL, FILL_COPIES, FILL_HOLES, FILL_TINY, FILL_EXTREMES)},
};
/* clang-format on */

static match_pair pair_at(pair_choice choice, int64_t turn) {
    static const match_pair tensor_pairs[] = {
        {CVP_F32, CVP_NORM_L2}, {CVP_U8, CVP_NORM_L2}, {CVP_U8, CVP_NORM_HAMMING}, {CVP_S8, CVP_NORM_L2}};
    if (choice == TENSOR_PAIRS)
        return tensor_pairs[turn % CVP_COUNT(tensor_pairs)];
    if (choice == F16_L2)
        return (match_pair){CVP_F16, CVP_NORM_L2};
    if (choice == ANY_PAIR)
        return match_pairs[turn % MATCH_PAIR_COUNT];
    return (match_pair){CVP_F32, choice == F32_PAIRS && turn % 2 ? CVP_NORM_L1 : CVP_NORM_L2};
}

static void add_draft(grid *g, matcher routine, const draft *d) {
    const match_recipe *data = &d->data;
    char own[64] = "";
    if (routine == MATCHER_KNN)
        snprintf(own, sizeof own, "/k=%" PRId64, d->k);
    if (routine == MATCHER_RADIUS)
        snprintf(own, sizeof own, "/hits=%" PRId64 "/capacity=%" PRId64, d->hits, d->capacity);
    grid_add(g,
             "type=%s/norm=%s/len=%" PRId64 "/nq=%" PRId64 "/nt=%" PRId64 "%s/images=%" PRId64
             "/mask=%s/fill=%s/layout=%s",
             cvp_type_name(data->type), match_norm_name(data->norm), data->length, data->queries, data->train_rows, own,
             data->images, match_mask_names[data->mask], match_fill_names[data->fill], plain_layout_names[d->layout]);
}

static void list_section(const section *s, matcher routine, grid_kind kind, grid *g) {
    const uint64_t key = random_bits(random_key(routine, s->name), kind);
    const int32_t repeats = (kind == GRID_QUICK ? s->quick : s->full)[routine];
    int64_t turn = random_below(key, 0, MATCH_PAIR_COUNT);
    for (int32_t edge = 0; edge < s->edges.count; edge++) {
        for (int32_t repeat = 0; repeat < repeats; repeat++) {
            turn++;
            draft d = draw_background(pair_at(s->pairs, turn), random_bits(key, (uint64_t)turn));
            d.turn = turn;
            s->set(&d, s->edges.values[edge]);
            add_draft(g, routine, &d);
        }
    }
}

void match_list_edges(matcher routine, grid_kind kind, grid *g) {
    for (int32_t i = 0; i < CVP_COUNT(sections); i++)
        list_section(&sections[i], routine, kind, g);
}
