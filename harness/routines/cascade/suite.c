/* The suite of `cascade_detect`. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/formats/csv.h"
#include "harness/formats/picture.h"
#include "harness/routines/cascade/cascades.h"
#include "harness/routines/cascade/grids.h"
#include "harness/routines/cascade/stored.h"
#include "harness/routines/common/files.h"
#include "harness/routines/common/images.h"
#include "harness/routines/common/lists.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/scenes.h"
#include "harness/routines/common/work.h"

enum { GROUP_ROWS = 256, MOST_WINDOW_ROWS = 1 << 18 };

static const param params[] = {
    {"cascade", PARAM_CHOICE, HEADLINE_RECIPE, "stumps", 0, 0, cascade_names,
     "a generated cascade, or one of Debian's"},
    {"image", PARAM_CHOICE, HEADLINE_RECIPE, "astronaut", 0, 0, scene_names, "a photograph or a pattern"},
    {"rows", PARAM_INTEGER, SIDE_RECIPE, "480", 0, CVP_CASCADE_MAX_SIDE, NULL, "height"},
    {"cols", PARAM_INTEGER, SIDE_RECIPE, "640", 0, CVP_CASCADE_MAX_SIDE, NULL, "width"},
    {"scale_factor", PARAM_REAL, 0, "1.1", CVP_CASCADE_MIN_SCALE_FACTOR, CVP_CASCADE_MAX_SCALE_FACTOR, NULL,
     "from one window size to the next"},
    {"min_neighbours", PARAM_INTEGER, 0, "3", 0, CVP_CASCADE_MAX_GROUPED, NULL,
     "a group needs more windows than this; 0 lists the windows"},
    {"min_width", PARAM_INTEGER, 0, "0", 0, CVP_CASCADE_MAX_SIDE, NULL, "of a window"},
    {"min_height", PARAM_INTEGER, 0, "0", 0, CVP_CASCADE_MAX_SIDE, NULL, "of a window"},
    {"largest_only", PARAM_INTEGER, 0, "0", 0, 1, NULL, "1 keeps only the largest object"},
    {"max_grouped", PARAM_INTEGER, 0, "65536", 1, CVP_CASCADE_MAX_GROUPED, NULL, "the most windows that are grouped"},
    {"capacity", PARAM_INTEGER, 0, NULL, 0, 1 << 30, NULL, "rows of the output"},
    {0},
};

static cvp_status generate(problem *p) {
    CVP_TRY(add_scene(p, "src", case_choice(&p->c, "image"), scene_shape(&p->c)));
    cvp_cascade cascade;
    CVP_TRY(make_cascade(case_choice(&p->c, "cascade"), &cascade));
    problem_adopt(p, "cascade", ROLE_INPUT, cascade.words);
    return cvp_ok();
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = view_of(p, NULL, "src");
    const int64_t usual = case_integer(&p->c, "min_neighbours")
                              ? GROUP_ROWS + src.rows * src.cols / 64
                              : cvp_min(GROUP_ROWS + src.rows * src.cols / 2, MOST_WINDOW_ROWS);
    CVP_TRY(problem_add(p, "dst", ROLE_OUTPUT,
                        shape_of(capacity_or(&p->c, usual), CVP_CASCADE_OBJECT_COLUMNS, 1, CVP_S32), NULL));
    return problem_add(p, "count", ROLE_OUTPUT, count_shape(), NULL);
}

static void finish_args(const problem *p, const cvp_mat *inputs, void *untyped) {
    (void)inputs;
    cvp_cascade_detect_args *args = untyped;
    args->cascade.shape = *(const cvp_cascade_shape *)view_of(p, NULL, "cascade").data;
    args->cascade.shape.tilted = args->cascade.shape.tilted > 0; /* `bad_shape` spoils it in the words alone */
}

static object_list list_in(const problem *p, const cvp_mat *views) {
    const cvp_mat dst = view_of(p, views, "dst"), count = view_of(p, views, "count");
    return (object_list){dst.data, dst.rows, count_in(&count)};
}

/* The reference on the problem's own contiguous inputs, with room for `rows`; free `*objects`. */
static object_list ask_reference(const problem *p, bool largest_only, int64_t rows, cvp_cascade_object **objects,
                                 finding *f) {
    *objects = allocate(rows, sizeof **objects);
    object_list list = {*objects, rows, 0};
    cvp_cascade_detect_args args;
    bind_into(p, NULL, NULL, &args);
    args.largest_only = largest_only;
    args.dst = cvp_mat_view(*objects, rows, CVP_CASCADE_OBJECT_COLUMNS, 1, CVP_S32, CVP_HOST);
    args.count = count_view(&list.count);
    const cvp_status status = cvp_ref_cascade_detect(&args);
    if (status.code != CVP_OK)
        finding_object(f, 0, 0, "the reference failed: %s", status.message);
    return list;
}

/* The reference itself answers to OpenCV's stored results, and must not depend on the layout. */
static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    const bool largest_only = case_integer(&p->c, "largest_only");
    const object_list is = list_in(p, got);
    cvp_cascade_object *objects = NULL;
    const object_list must = expected ? list_in(p, expected) : ask_reference(p, largest_only, is.capacity, &objects, f);
    if (!expected && !p->has_other_data)
        judge_against_stored_objects(&p->c, &is, f);
    if (!expected || p->profile == PROFILE_STRICT || must.count <= 0) {
        judge_same_objects(&is, &must, "the reference", f);
    } else if (!largest_only && must.count <= must.capacity) {
        judge_objects_in_any_order(&is, &must, "the reference", false, f);
    } else {
        const object_list all =
            ask_reference(p, false, largest_only ? CVP_CASCADE_MAX_GROUPED : must.count, &objects, f);
        judge_objects_in_any_order(&is, &all, "the reference", largest_only, f);
    }
    free(objects);
}

static work estimate(const test_case *c) {
    return unbounded_work((double)(case_integer(c, "rows") * case_integer(c, "cols")), sizeof(int32_t));
}

static cvp_status load(const char *name, const char *path, const matrix_keys *keys, array *a) {
    (void)keys;
    if (strcmp(name, "src") == 0)
        return picture_read(path, PICTURE_8_BITS, a);
    cvp_cascade cascade;
    CVP_TRY(cvp_cascade_load(path, &cascade));
    a->mat = cascade.words;
    return cvp_ok();
}

static cvp_status write_objects(const char *path, const object_list *list) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    csv_row line = {.stream = file.stream};
    for (int32_t i = 0; i < CVP_CASCADE_OBJECT_COLUMNS; i++)
        csv_put_text(&line, object_columns[i]);
    csv_end_row(&line);
    for (int64_t row = 0; row < listed_objects(list); row++) {
        const cvp_cascade_object *o = &list->objects[row];
        const int32_t values[] = {o->x, o->y, o->width, o->height, o->neighbours};
        for (int32_t i = 0; i < CVP_COUNT(values); i++)
            csv_put_number(&line, values[i], DBL_DIG);
        csv_end_row(&line);
    }
    return new_file_commit(&file);
}

static cvp_status save(const problem *p, const cvp_mat *got, output_files *out) {
    const object_list list = list_in(p, got);
    if (list.count == CVP_CASCADE_OVERFLOW)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "more than max_grouped=%" PRId64 " windows passed; raise min_width, "
                        "min_height or scale_factor, or list them with min_neighbours=0",
                        case_integer(&p->c, "max_grouped"));
    if (list.count < 0)
        return cvp_fail(CVP_DEVICE_ERROR, "the backend reports a corrupt cascade (count %d)", list.count);
    return write_objects(outputs_add(out, "objects.csv"), &list);
}

static bool enlarge(const problem *p, const cvp_mat *got, test_case *c) {
    const object_list list = list_in(p, got);
    return enlarge_capacity(c, list.capacity, list.count);
}

static void remark(const problem *p, const cvp_mat *got) {
    const object_list list = list_in(p, got);
    remark_on_list(list.count == 1 ? "object" : "objects", list.capacity, list.count);
}

/* Debian's cascades may be missing, so none is drawn. */
static void settle(test_case *c) {
    case_set(c, "cascade", (double)(case_integer(c, "cascade") % GENERATED_CASCADES));
}

/* The smaller levels of the pyramid count as their share of the largest. */
static double extra_ns(const test_case *c) {
    const double levels = 1 + 0.5 / (case_real(c, "scale_factor") - 1);
    const char *name = case_choice(c, "cascade");
    const bool passes_most = strcmp(name, "ties") == 0 || strcmp(name, "open") == 0;
    return 5e5 + levels * (1e4 + (passes_most ? 1000 : 50) * case_values(c)) + 100 * (double)capacity_or(c, 0);
}

const suite cascade_detect_suite = {
    SUITE_OF(cascade_detect),
    .summary = "Objects found by a cascade of Haar features",
    .params = params,
    .sweep_axis = "cols",
    .common_calls = (const char *const[]){"cascade=stumps,trees,tilted", NULL},
    .usual = "cascade=stumps,trees,tilted/scale_factor=1.1,1.2,1.3,1.05,1.5,2/min_neighbours=0,3,1,2,5/"
             "min_width=30,24,20..100/min_height=30,24,20..100/"
             "capacity=1,0,2..300/max_grouped=1,64,1000",
    .settle = settle,
    .extra_ns = extra_ns,
    .list_cases = list_cascade_cases,
    .generate = generate,
    .add_outputs = add_outputs,
    .finish_args = finish_args,
    .judge = judge,
    .has_outside_result = has_stored_objects,
    .estimate = estimate,
    .load = load,
    .save = save,
    .enlarge = enlarge,
    .remark = remark,
};
