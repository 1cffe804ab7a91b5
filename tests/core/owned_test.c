/* The life cycle of owned matrices, with host memory standing in for a device's. */
#include <pthread.h>
#include <stdatomic.h>

#include "core/contracts/validate.h"
#include "core/owned/owned.h"
#include "harness/base/random.h"
#include "tests/testing.h"

enum { PITCH_MULTIPLE = 32, POOL_LIMIT = 1 << 20, THREADS = 4, HANDLES = 6 };

typedef struct pool {
    _Atomic int64_t made, blocks, bytes;
    bool failing;
    int32_t skew; /* added to every address */
} pool;

static cvp_status take(void *state, int64_t bytes, void **data) {
    pool *from = state;
    uint8_t *block = from->failing || bytes > POOL_LIMIT ? NULL : malloc((size_t)(bytes + from->skew));
    if (!block)
        return cvp_fail(CVP_OUT_OF_MEMORY, "the pool is dry");
    from->made++;
    from->blocks++;
    from->bytes += bytes;
    *data = block + from->skew;
    return cvp_ok();
}

static void give(void *state, void *data, int64_t bytes) {
    pool *to = state;
    to->blocks--;
    to->bytes -= bytes;
    free((uint8_t *)data - to->skew);
}

typedef struct fixture {
    pool standard, own;
    cvp_allocator allocator; /* on `own` */
    cvp_home home;           /* on `standard` */
    cvp_owned m[HANDLES];
} fixture;

static int set_up(void **state) {
    fixture *f = *state = test_calloc(1, sizeof *f);
    f->allocator = (cvp_allocator){
        .size = sizeof f->allocator, .memory = CVP_DEVICE, .state = &f->own, .allocate = take, .release = give};
    f->home = (cvp_home){.standard = f->allocator, .pitch_multiple = PITCH_MULTIPLE};
    f->home.standard.state = &f->standard;
    return 0;
}

/* Every block must go back to the pool that it came from, with its size. */
static int tear_down(void **state) {
    fixture *f = *state;
    for (int32_t i = 0; i < HANDLES; i++)
        cvp_owned_release(&f->m[i]);
    const bool balanced = !f->standard.blocks && !f->standard.bytes && !f->own.blocks && !f->own.bytes;
    test_free(f);
    return balanced ? 0 : -1;
}

static cvp_status create(fixture *f, cvp_owned *matrix, int64_t rows, int64_t cols, int32_t channels, cvp_type type) {
    return cvp_owned_create(matrix, &f->home, cvp_mat_view(NULL, rows, cols, channels, type, CVP_DEVICE));
}

static void create_keeps_what_fits_and_pitches_the_rest(void **state) {
    fixture *f = *state;
    assert_ok(create(f, f->m, 3, 5, 3, CVP_U8));
    assert_int_equal(f->m->view.pitch, PITCH_MULTIPLE);
    assert_ok(create(f, f->m, 3, 5, 3, CVP_U8));
    assert_int_equal(f->standard.made, 1);
    assert_ok(create(f, f->m, 3, 5, 3, CVP_S8));
    f->home.device = 1;
    assert_ok(create(f, f->m, 3, 5, 3, CVP_S8));
    assert_int_equal(f->standard.made, 3);
    assert_ok(create(f, f->m, 1, 5, 3, CVP_U8));
    assert_int_equal(f->m->view.pitch, 15);
    assert_ok(create(f, f->m, 5, 1, 3, CVP_U16));
    assert_int_equal(f->m->view.pitch, 6);
    assert_ok(create(f, f->m, 0, 5, 3, CVP_U8));
    assert_int_equal(f->standard.blocks, 0);
    assert_ok(cvp_owned_create_host(f->m, 3, 5, 3, CVP_F64));
    assert_ok(cvp_check_view("host", &f->m->view, CVP_HOST));
    assert_int_equal(f->m->view.pitch, 120);
}

static void a_sub_view_knows_its_place_and_outlives_its_parent(void **state) {
    fixture *f = *state;
    cvp_owned *parent = &f->m[0], *part = &f->m[1];
    assert_ok(create(f, parent, 9, 7, 1, CVP_S16));
    ((int16_t *)cvp_row(&parent->view, 5))[3] = 1234;
    assert_ok(cvp_owned_sub_view(parent, 2, 1, 6, 5, part));
    assert_ok(cvp_owned_sub_view(part, 3, 2, 2, 2, part));
    assert_int_equal(cvp_owned_references(parent), 2);
    cvp_owned_release(parent);
    assert_ok(cvp_owned_share(part, part));
    assert_ok(create(f, part, 2, 2, 1, CVP_S16));
    assert_int_equal(cvp_owned_references(part), 1);
    assert_int_equal(*(int16_t *)part->view.data, 1234);
    const cvp_place place = {.row = 5, .col = 3, .parent_rows = 9, .parent_cols = 7};
    assert_memory_equal(&part->place, &place, sizeof place);
}

static void reshape_changes_rows_only_without_padding(void **state) {
    fixture *f = *state;
    assert_ok(create(f, f->m, 4, 6, 2, CVP_U8));
    assert_ok(cvp_owned_reshape(f->m, 4, 4, 3, f->m));
    assert_int_equal(f->m->view.pitch, PITCH_MULTIPLE);
    assert_int_equal(f->m->place.parent_cols, 4);
    assert_refused(cvp_owned_reshape(f->m, 2, 8, 3, f->m), "padding");
    assert_refused(cvp_owned_reshape(f->m, 4, 5, 3, f->m), "60 values");
    assert_ok(cvp_owned_sub_view(f->m, 1, 0, 1, 4, &f->m[1]));
    assert_ok(cvp_owned_reshape(&f->m[1], 6, 2, 1, &f->m[1]));
    assert_int_equal(f->m[1].view.pitch, 2);
    assert_ptr_equal(f->m[1].view.data, cvp_row(&f->m->view, 1));
}

static void a_failing_allocator_falls_back_and_no_memory_changes_nothing(void **state) {
    fixture *f = *state;
    f->m->allocator = &f->allocator;
    assert_ok(create(f, f->m, 2, 2, 1, CVP_U8));
    assert_int_equal(f->own.blocks, 1);
    f->own.failing = true;
    assert_ok(create(f, f->m, 3, 3, 1, CVP_U8));
    assert_int_equal(f->standard.blocks, 1);
    f->standard.failing = true;
    const cvp_owned before = *f->m;
    assert_status(create(f, f->m, 4, 4, 1, CVP_U8), CVP_OUT_OF_MEMORY, "dry");
    assert_memory_equal(f->m, &before, sizeof before);
    f->own.failing = false;
    assert_ok(create(f, f->m, 4, 4, 1, CVP_U8));
    assert_int_equal(f->own.blocks, 1);
    f->allocator = (cvp_allocator){0}; /* the matrix releases through its own copy */
}

static void bad_arguments_are_refused_and_change_nothing(void **state) {
    fixture *f = *state;
    assert_ok(create(f, f->m, 4, 4, 1, CVP_U8));
    f->m->allocator = &f->allocator;
    const cvp_owned before = *f->m;
    const int64_t large = INT64_C(1) << 32;
    assert_refused(create(f, f->m, INT64_MAX, INT64_MAX, 4, CVP_F64), "possible size");
    assert_refused(create(f, f->m, large, large, 1, CVP_U8), "rows");
    assert_status(create(f, f->m, INT64_C(1) << 55, 2, 1, CVP_U8), CVP_OUT_OF_MEMORY, "dry");
    assert_refused(create(f, f->m, -1, 4, 1, CVP_U8), "possible size");
    assert_refused(create(f, f->m, 4, 4, 5, CVP_U8), "channels");
    assert_refused(create(f, f->m, 4, 4, 1, CVP_TYPE_UNSET), "type");
    assert_refused(create(f, NULL, 4, 4, 1, CVP_U8), "NULL");
    assert_refused(cvp_owned_sub_view(f->m, 1, 0, INT64_MAX, 1, f->m), "rows");
    assert_refused(cvp_owned_sub_view(f->m, 0, -1, 1, 1, f->m), "cols");
    assert_refused(cvp_owned_sub_view(&f->m[1], 0, 0, 0, 0, f->m), "created");
    assert_refused(cvp_owned_reshape(f->m, large, large, 1, f->m), "shape");
    assert_refused(cvp_owned_share(f->m, NULL), "dst");
    assert_refused(cvp_owned_create_host(f->m, 2, 2, 1, CVP_U8), "allocator.memory");
    f->own.skew = 1;
    assert_refused(create(f, f->m, 2, 2, 1, CVP_F32), "multiple of 4");
    f->allocator.release = NULL;
    assert_refused(create(f, f->m, 2, 2, 1, CVP_U8), "allocator.release");
    f->allocator.size = 0;
    assert_refused(create(f, f->m, 2, 2, 1, CVP_U8), "allocator.size");
    assert_memory_equal(f->m, &before, sizeof before);
}

static void *share_and_release(void *handle) {
    cvp_owned copy = {0};
    bool right = true;
    for (int32_t i = 0; i < 50000 && right; i++) {
        right = cvp_owned_sub_view(handle, 0, 0, 1, 1, &copy).code == CVP_OK && *(uint8_t *)copy.view.data == 7;
        cvp_owned_release(&copy);
    }
    cvp_owned_release(handle);
    return right ? handle : NULL;
}

static void the_last_thread_frees(void **state) {
    fixture *f = *state;
    assert_ok(create(f, f->m, 2, 2, 1, CVP_U8));
    *(uint8_t *)f->m->view.data = 7;
    for (int32_t i = 1; i < THREADS; i++)
        assert_ok(cvp_owned_share(f->m, &f->m[i]));
    pthread_t threads[THREADS];
    for (int32_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, share_and_release, &f->m[i]), 0);
    for (int32_t i = 0; i < THREADS; i++) {
        void *result = NULL;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
    }
    assert_int_equal(f->standard.blocks, 0);
}

/* The model gives each handle the number of its block, or 0. */
static void take_random_step(fixture *f, int64_t block[HANDLES], uint64_t key) {
    const int64_t to = random_below(key, 0, HANDLES), from = random_below(key, 1, HANDLES);
    const int64_t rows = random_below(key, 2, 4), cols = random_below(key, 3, 4), kind = random_below(key, 4, 6);
    cvp_owned *dst = &f->m[to], *src = &f->m[from];
    dst->allocator = random_below(key, 5, 2) ? &f->allocator : NULL;
    f->own.failing = random_below(key, 6, 3) == 0, f->standard.failing = random_below(key, 7, 5) == 0;
    const cvp_owned before = *dst;
    const cvp_mat view = src->view;
    int64_t next = block[from];
    bool possible = true;
    cvp_status status = cvp_ok();
    if (kind <= 1) {
        const bool kept = dst->view.rows == rows && dst->view.cols == cols && dst->view.channels == 2;
        next = rows * cols == 0 ? 0 : kept ? block[to] : f->own.made + f->standard.made + 1;
        possible = kept || !next || !f->standard.failing || (dst->allocator && !f->own.failing);
        status = create(f, dst, rows, cols, 2, CVP_U16);
    } else if (kind == 2) {
        status = cvp_owned_share(src, dst);
    } else if (kind == 3) {
        next = rows * cols == 0 ? 0 : next;
        possible = view.type && rows < view.rows && cols <= view.cols;
        status = cvp_owned_sub_view(src, 1, 0, rows, cols, dst);
    } else if (kind == 4) {
        possible = view.type;
        status = cvp_owned_reshape(src, view.rows, view.cols * view.channels, 1, dst);
    } else {
        next = 0;
        cvp_owned_release(dst);
    }
    assert_int_equal(status.code == CVP_OK, possible);
    assert_ptr_equal(dst->allocator, before.allocator);
    if (possible)
        block[to] = next;
    else
        assert_memory_equal(dst, &before, sizeof before);
}

static void random_sequences_follow_a_model(void **state) {
    fixture *f = *state;
    int64_t block[HANDLES] = {0};
    for (uint64_t step = 0; step < 20000; step++) {
        take_random_step(f, block, random_bits(2024, step));
        int64_t alive = 0;
        for (int32_t i = 0; i < HANDLES; i++) {
            int64_t sharers = 0, earlier = 0;
            for (int32_t j = 0; j < HANDLES && block[i]; j++)
                sharers += block[j] == block[i], earlier += j < i && block[j] == block[i];
            assert_int_equal(cvp_owned_references(&f->m[i]), sharers);
            alive += sharers && !earlier;
            /* Under AddressSanitizer, this finds a view that is freed or leaves its block. */
            for (int64_t row = 0; sharers && row < f->m[i].view.rows; row++)
                memset(cvp_row(&f->m[i].view, row), i, (size_t)cvp_row_bytes(&f->m[i].view));
        }
        assert_int_equal(f->own.blocks + f->standard.blocks, alive);
    }
}

#define WITH_POOLS(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_POOLS(create_keeps_what_fits_and_pitches_the_rest),
        WITH_POOLS(a_sub_view_knows_its_place_and_outlives_its_parent),
        WITH_POOLS(reshape_changes_rows_only_without_padding),
        WITH_POOLS(a_failing_allocator_falls_back_and_no_memory_changes_nothing),
        WITH_POOLS(bad_arguments_are_refused_and_change_nothing),
        WITH_POOLS(the_last_thread_frees),
        WITH_POOLS(random_sequences_follow_a_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
