/* The filter of match_pairs gives the bits of the plain search, also on rows that its product cannot tell apart. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cvparity/pairs.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "tests/gpu/gpu_test.h"

enum { SCENES = 200, MOST_QUERIES = 70, MOST_ROWS = 300, MOST_RIVALS = 10, PAIRS = 3 };

typedef struct draws {
    uint64_t key, used;
} draws;

static int32_t below(draws *d, int32_t limit) {
    return (int32_t)random_below(d->key, d->used++, limit);
}

static double signed_unit(draws *d) {
    return 2 * random_unit(d->key, d->used++) - 1;
}

#define ONE_OF(d, values) (values)[below((d), CVP_COUNT(values))]

/* The queries, and then the train rows. */
typedef struct scene {
    int32_t length, queries, rows;
    float *values;
    double ratio;
    cvp_mutual mutual;
} scene;

static float *row_at(const scene *s, int32_t row) {
    return s->values + (int64_t)row * s->length;
}

static void place_near(draws *d, const scene *s, int32_t row, int32_t query, double distance) {
    float *to = row_at(s, row);
    double squared = 0;
    for (int32_t i = 0; i < s->length; i++) {
        to[i] = (float)signed_unit(d);
        squared += (double)to[i] * (double)to[i];
    }
    for (int32_t i = 0; i < s->length; i++)
        to[i] = (float)((double)row_at(s, query)[i] + (double)to[i] * distance / sqrt(squared));
}

/* Rows that all but tie, or all but meet the ratio. The nearer they are, the less of that survives rounding. */
static void add_rivals(draws *d, const scene *s, int32_t query) {
    const double distance = ldexp(sqrt(s->length), -1 - below(d, 13));
    const double nearest[] = {1, s->ratio, s->ratio * s->ratio, 0}, spread = ldexp(1, -12 - below(d, 8));
    for (int32_t left = 1 + below(d, MOST_RIVALS); left > 0; left--) {
        const double share = (left == 1 ? ONE_OF(d, nearest) : 1) * (1 + spread * signed_unit(d));
        place_near(d, s, s->queries + below(d, s->rows), query, distance * share);
    }
}

static scene draw_scene(draws *d) {
    static const int32_t lengths[] = {3, 20, 32, 33, 64, 100, 130, 256, 257, 512}, rival_rarities[] = {1, 6, 20};
    static const double ratios[] = {0.5, 0.8, 0.9999, 1};
    static const float scales[] = {1, 1, 1, 0x1p-66F, 0x1p61F}, offsets[] = {0, 0, 300};
    static const float spoilers[] = {NAN, INFINITY, -INFINITY, 1e12F, 3e38F};
    scene s = {.length = ONE_OF(d, lengths)};
    s.queries = 1 + below(d, MOST_QUERIES);
    s.rows = 1 + below(d, below(d, 8) ? MOST_ROWS : 4);
    s.ratio = ONE_OF(d, ratios);
    s.mutual = (cvp_mutual)(CVP_MUTUAL_NONE + below(d, 3));
    const int32_t count = (s.queries + s.rows) * s.length, rarity = ONE_OF(d, rival_rarities);
    s.values = allocate(count, sizeof *s.values);
    for (int32_t i = 0; i < count; i++)
        s.values[i] = (float)signed_unit(d);
    for (int32_t query = 0; query < s.queries; query += rarity)
        add_rivals(d, &s, query);
    const float scale = ONE_OF(d, scales), offset = ONE_OF(d, offsets);
    for (int32_t i = 0; i < count; i++)
        s.values[i] = (s.values[i] + offset) * scale;
    for (int32_t left = below(d, 4); left > 0; left--) {
        const float spoiler = ONE_OF(d, spoilers);
        s.values[below(d, count)] = spoiler;
    }
    return s;
}

enum { CAPACITY = MOST_QUERIES + 2 * MOST_ROWS };

typedef struct answer {
    cvp_pair_match matches[CAPACITY];
    float distance[CAPACITY];
    int32_t counts[PAIRS];
} answer;

static cvp_status match(cvp_gpu_context *context, const char *variant, const scene *s, answer *found) {
    const size_t bytes = (size_t)(s->queries + s->rows) * (size_t)s->length * sizeof(float);
    float *rows = NULL;
    answer *out = NULL;
    assert_cuda(cudaMalloc((void **)&rows, bytes));
    assert_cuda(cudaMalloc((void **)&out, sizeof *out));
    assert_cuda(cudaMemcpy(rows, s->values, bytes, cudaMemcpyHostToDevice));
    assert_cuda(cudaDeviceSynchronize());
    const cvp_mat images[] = {
        cvp_mat_view(rows, s->queries, s->length, 1, CVP_F32, CVP_DEVICE),
        cvp_mat_view(rows + (int64_t)s->queries * s->length, s->rows, s->length, 1, CVP_F32, CVP_DEVICE)};
    int32_t pairs[PAIRS][2] = {{0, 1}, {1, 0}, {1, 1}};
    cvp_match_pairs_args args = CVP_MATCH_PAIRS_DEFAULTS;
    args.ratio = s->ratio;
    args.mutual = s->mutual;
    args.descriptors = (cvp_mat_list){.items = images, .count = CVP_COUNT(images)};
    args.pairs = cvp_mat_view(pairs, PAIRS, 2, 1, CVP_S32, CVP_HOST);
    args.matches = cvp_mat_view(out->matches, CAPACITY, 3, 1, CVP_S32, CVP_DEVICE);
    args.distance = cvp_mat_view(out->distance, CAPACITY, 1, 1, CVP_F32, CVP_DEVICE);
    args.counts = cvp_mat_view(out->counts, PAIRS, 1, 1, CVP_S32, CVP_DEVICE);
    assert_ok(cvp_gpu_set_variant(context, variant));
    const cvp_status status = cvp_gpu_match_pairs(context, &args);
    assert_ok(cvp_gpu_synchronize(context));
    assert_cuda(cudaMemcpy(found, out, sizeof *found, cudaMemcpyDeviceToHost));
    assert_cuda(cudaFree(rows));
    assert_cuda(cudaFree(out));
    return status;
}

static void the_filter_gives_the_bits_of_the_plain_search(void **state) {
    int64_t matches = 0;
    for (int32_t number = 0; number < SCENES; number++) {
        draws d = {.key = random_bits(random_key(0, "scenes"), (uint64_t)number)};
        const scene s = draw_scene(&d);
        answer plain, filtered;
        assert_ok(match(*state, "pairs-plain", &s, &plain));
        const cvp_status status = match(*state, number % 2 ? "pairs-tensor-2" : "pairs-tensor-4", &s, &filtered);
        free(s.values);
        if (status.code == CVP_UNSUPPORTED && strstr(status.message, "sm_80"))
            skip();
        assert_ok(status);
        if (memcmp((const uint8_t *)&plain, (const uint8_t *)&filtered, sizeof plain) != 0)
            fail_msg("scene %" PRId32 ": the filter's answer differs", number);
        matches += plain.counts[0];
    }
    assert_true(matches > SCENES);
}

int main(void) {
    if (device_is_absent())
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_filter_gives_the_bits_of_the_plain_search, open_context, close_context)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
