/* Neighbouring images form a block, and the pairs are sorted by the blocks of their two images. A run of them then has
 * many pairs for each image that it brings to the backend. */
#include "harness/routines/pairs/blocks.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/memory_limit.h"
#include "harness/engine/cases/binding.h"
#include "harness/routines/common/lists.h"
#include "harness/routines/pairs/judge.h"
#include "harness/routines/pairs/operands.h"

enum {
    BLOCK_IMAGES = 64,
    PART_IMAGES = 1024, /* each has buffers of its own */
    PART_QUERIES = 1 << 23,
    IMAGE_COPIES = 2,     /* a backend may repack them */
    BYTES_PER_QUERY = 64, /* a row of the outputs, and a backend's lists */
    BLOCKS_IN_ALLOWANCE = 8,
    ABSENT = -1
};

typedef struct waiting_pair {
    int32_t query_block, train_block, number;
} waiting_pair;

typedef struct found_match {
    int32_t query, train;
    float distance;
} found_match;

typedef struct blockwise {
    const problem *whole;
    pairs_inputs inputs;
    waiting_pair *order;
    double sorted_for; /* the bytes allowed */
    int64_t done;
    problem part;
    int64_t part_pairs;
    int32_t *place_in_part; /* for each image */
    int32_t *counts;
    found_match **found; /* for each pair */
    int64_t total;
} blockwise;

/* The whole call, with lists that hold nothing. Its outputs have no memory, so `counts` only needs an address. */
static cvp_status validate_whole(const problem *whole) {
    cvp_match_pairs_args *args = problem_bind(whole, NULL);
    args->matches.rows = args->distance.rows = 0;
    cvp_status status = memory_admits("the list of pairs", (double)args->counts.rows * sizeof(waiting_pair));
    args->counts.data = NULL;
    if (status.code == CVP_OK)
        status = host_matrix("counts", args->counts, &args->counts);
    if (status.code == CVP_OK)
        status = cvp_match_pairs_contract.validate(args, CVP_HOST);
    free(args->counts.data);
    free(args);
    return status;
}

static cvp_status open_blocks(const problem *whole, void **state) {
    CVP_TRY(validate_whole(whole));
    blockwise *b = *state = allocate(1, sizeof *b);
    b->whole = whole;
    b->inputs = pairs_inputs_of(whole);
    b->order = allocate(b->inputs.pair_count, sizeof *b->order);
    for (int32_t pair = 0; pair < b->inputs.pair_count; pair++)
        b->order[pair].number = pair;
    b->place_in_part = allocate(b->inputs.image_count, sizeof *b->place_in_part);
    b->counts = allocate(b->inputs.pair_count, sizeof *b->counts);
    b->found = allocate(b->inputs.pair_count, sizeof(found_match *));
    return cvp_ok();
}

static int compare_waiting(const void *untyped_a, const void *untyped_b) {
    const waiting_pair *a = untyped_a, *b = untyped_b;
    if (a->query_block != b->query_block)
        return a->query_block - b->query_block;
    return a->train_block != b->train_block ? a->train_block - b->train_block : a->number - b->number;
}

static void sort_waiting(blockwise *b, double allowed_bytes) {
    int32_t *blocks = allocate(b->inputs.image_count, sizeof *blocks);
    double bytes = 0;
    for (int32_t image = 0, first = 0; image < b->inputs.image_count; image++) {
        const double own = matrix_bytes(&b->inputs.images[image]);
        if (image - first == BLOCK_IMAGES || bytes + own > allowed_bytes / BLOCKS_IN_ALLOWANCE) {
            first = image;
            bytes = 0;
        }
        bytes += own;
        blocks[image] = first;
    }
    for (waiting_pair *w = b->order + b->done; w < b->order + b->inputs.pair_count; w++) {
        w->query_block = blocks[b->inputs.pairs[w->number].query];
        w->train_block = blocks[b->inputs.pairs[w->number].train];
    }
    qsort(b->order + b->done, (size_t)(b->inputs.pair_count - b->done), sizeof *b->order, compare_waiting);
    free(blocks);
    b->sorted_for = allowed_bytes;
}

static void drop_part(blockwise *b) {
    for (operand *o = b->part.operands; o < b->part.operands + b->part.count; o++)
        if (strcmp(o->name, "descriptors") == 0)
            o->mat.data = NULL; /* the whole's */
    problem_free(&b->part);
}

static double bytes_to_bring(const blockwise *b, int32_t image) {
    return b->place_in_part[image] == ABSENT ? IMAGE_COPIES * matrix_bytes(&b->inputs.images[image]) : 0;
}

static void bring(blockwise *b, int32_t image) {
    if (b->place_in_part[image] != ABSENT)
        return;
    b->place_in_part[image] = b->part.count;
    problem_adopt(&b->part, "descriptors", ROLE_INPUT, b->inputs.images[image]);
}

/* Takes waiting pairs and their images while they fit, and at least one. Returns the most matches that they can have.
 */
static int64_t gather_pairs(blockwise *b, effort most, effort *size) {
    int64_t queries = 0;
    for (b->part_pairs = 0; b->done + b->part_pairs < b->inputs.pair_count; b->part_pairs++) {
        const cvp_image_pair pair = b->inputs.pairs[b->order[b->done + b->part_pairs].number];
        const int64_t rows = b->inputs.images[pair.query].rows;
        const double image_bytes = bytes_to_bring(b, pair.query) + bytes_to_bring(b, pair.train);
        const effort with = {size->bytes + image_bytes + BYTES_PER_QUERY * (double)(rows + 1),
                             size->operations + (double)rows * matrix_bytes(&b->inputs.images[pair.train])};
        const bool fits = with.bytes <= most.bytes && with.operations <= most.operations &&
                          queries + rows <= PART_QUERIES && b->part.count < PART_IMAGES;
        if (!fits && b->part_pairs > 0)
            break;
        bring(b, pair.query);
        bring(b, pair.train);
        *size = with;
        queries += rows;
    }
    return queries;
}

static cvp_status next_part(void *state, effort most, call_part *next) {
    blockwise *b = state;
    drop_part(b);
    *next = (call_part){.done = b->done, .total = b->inputs.pair_count};
    if (next->done == next->total)
        return cvp_ok();
    if (most.bytes != b->sorted_for)
        sort_waiting(b, most.bytes);
    for (int64_t image = 0; image < b->inputs.image_count; image++)
        b->place_in_part[image] = ABSENT;
    b->part = (problem){.c = b->whole->c};
    const int64_t capacity = gather_pairs(b, most, &next->size);
    next->problem = &b->part;
    next->amount = b->part_pairs;

    cvp_mat list;
    CVP_TRY(problem_add(&b->part, "pairs", ROLE_INPUT, shape_of(b->part_pairs, 2, 1, CVP_S32), &list));
    for (int64_t i = 0; i < b->part_pairs; i++) {
        const cvp_image_pair pair = b->inputs.pairs[b->order[b->done + i].number];
        *(cvp_image_pair *)cvp_row(&list, i) =
            (cvp_image_pair){b->place_in_part[pair.query], b->place_in_part[pair.train]};
    }
    return pairs_add_lists(&b->part, capacity, b->part_pairs);
}

static cvp_status take_part(void *state, const cvp_mat *got, finding *f) {
    blockwise *b = state;
    if (!judge_pairs_form(&b->part, got, f))
        return cvp_ok();
    const pairs_outputs outputs = pairs_outputs_of(&b->part, got);
    int64_t total = b->total;
    for (int64_t i = 0; i < b->part_pairs; i++)
        total += *(const int32_t *)cvp_row(&outputs.counts, i);
    CVP_TRY(memory_admits("the list of matches", (double)total * sizeof(found_match)));
    b->total = total;
    for (int64_t i = 0, row = 0; i < b->part_pairs; i++) {
        const int32_t pair = b->order[b->done + i].number;
        b->counts[pair] = *(const int32_t *)cvp_row(&outputs.counts, i);
        b->found[pair] = allocate(b->counts[pair], sizeof(found_match));
        for (int32_t place = 0; place < b->counts[pair]; place++, row++) {
            const cvp_pair_match *m = cvp_row(&outputs.matches, row);
            b->found[pair][place] = (found_match){m->query, m->train, *(const float *)cvp_row(&outputs.distance, row)};
        }
    }
    b->done += b->part_pairs;
    return cvp_ok();
}

static int64_t kept_rows(const blockwise *b) {
    return cvp_min(b->total, capacity_or(&b->whole->c, b->total));
}

static void put_in_order(const blockwise *b, const cvp_mat *matches, const cvp_mat *distance) {
    int64_t row = 0;
    for (int32_t pair = 0; pair < b->inputs.pair_count; pair++) {
        for (int32_t place = 0; place < b->counts[pair] && row < matches->rows; place++, row++) {
            const found_match *m = &b->found[pair][place];
            *(cvp_pair_match *)cvp_row(matches, row) = (cvp_pair_match){pair, m->query, m->train};
            *(float *)cvp_row(distance, row) = m->distance;
        }
    }
}

static cvp_status save_matrix(output_files *out, const char *name, cvp_mat mat) {
    return outputs_write_npy(out, outputs_add(out, "%s.npy", name), &mat);
}

static cvp_status save_lists(const blockwise *b, output_files *out, cvp_mat *matches, cvp_mat *distance) {
    const int64_t pairs = b->inputs.pair_count;
    CVP_TRY(host_matrix("matches", shape_of(kept_rows(b), 3, 1, CVP_S32), matches));
    CVP_TRY(host_matrix("distance", shape_of(kept_rows(b), 1, 1, CVP_F32), distance));
    put_in_order(b, matches, distance);
    CVP_TRY(save_matrix(out, "matches", *matches));
    CVP_TRY(save_matrix(out, "distance", *distance));
    CVP_TRY(save_matrix(out, "counts", cvp_mat_view(b->counts, pairs, 1, 1, CVP_S32, CVP_HOST)));
    if (problem_find(b->whole, "pairs", 0) >= 0)
        return cvp_ok();
    return save_matrix(out, "pairs", cvp_mat_view(b->inputs.pairs, pairs, 2, 1, CVP_S32, CVP_HOST));
}

static cvp_status save_blocks(const void *state, output_files *out) {
    cvp_mat matches = {0}, distance = {0};
    const cvp_status status = save_lists(state, out, &matches, &distance);
    free(matches.data);
    free(distance.data);
    return status;
}

static void remark_on_blocks(const void *state) {
    const blockwise *b = state;
    short_text what = {""};
    append_text(what.text, sizeof what.text, "matches in %" PRId64 " %s of images", b->inputs.pair_count,
                b->inputs.pair_count == 1 ? "pair" : "pairs");
    remark_on_list(what.text, kept_rows(b), b->total);
}

static void close_blocks(void *state) {
    blockwise *b = state;
    drop_part(b);
    for (int64_t pair = 0; pair < b->inputs.pair_count; pair++)
        free(b->found[pair]);
    pairs_inputs_free(&b->inputs);
    free(b->order);
    free(b->place_in_part);
    free(b->counts);
    free((void *)b->found);
    free(b);
}

const division pairs_in_blocks = {.unit = "pairs",
                                  .open = open_blocks,
                                  .next = next_part,
                                  .take = take_part,
                                  .save = save_blocks,
                                  .remark = remark_on_blocks,
                                  .close = close_blocks};
