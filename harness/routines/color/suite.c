#include "harness/routines/color/judge.h"

#include "core/contracts/color.h"
#include "harness/base/random.h"
#include "harness/routines/common/colour_files.h"
#include "harness/routines/common/image_grids.h"
#include "harness/routines/common/operands.h"
#include "harness/routines/common/source.h"
#include "harness/routines/common/work.h"

#define PACKED "gray,bgr,rgb,bgra,rgba"
#define ALL_PAIRS "from=" PACKED ",nv12/to=" PACKED
#define ALL_ENCODINGS "encoding=bt601,bt601_full,bt709,bt709_full"

/* A choice's index + 1 is its enum's value. */
static const char *const source_names[] = {"gray", "bgr", "rgb", "bgra", "rgba", "nv12", NULL};
static const char *const target_names[] = {"gray", "bgr", "rgb", "bgra", "rgba", NULL};
static const char *const encoding_names[] = {"bt601", "bt601_full", "bt709", "bt709_full", NULL};

static const param params[] = {
    DEPTH_PARAM,
    IMAGE_SIDE_PARAMS,
    {"from", PARAM_CHOICE, PARAM_HEADLINE, "bgr", 0, 0, source_names, "the format of src"},
    {"to", PARAM_CHOICE, PARAM_HEADLINE, "gray", 0, 0, target_names, "the format of dst"},
    {"encoding", PARAM_CHOICE, 0, "bt601", 0, 0, encoding_names, "of nv12; the range is limited unless it is full"},
    {"stacked", PARAM_INTEGER, PARAM_RECIPE, "0", 0, 1, NULL, "1: nv12 has its chroma in src, below the luma"},
    IMAGE_FILL_PARAM,
    IMAGE_OFFSET_PARAM,
    {0},
};

static const char *const common_calls[] = {"type=u8,from=bgr,rgb,to=gray", "type=u8,from=nv12,to=bgr,rgb",
                                           "type=u8,from=bgr,to=rgb,rgba", "type=u8,from=bgra,rgba", NULL};

static cvp_color color_of(const test_case *c, const char *key) {
    return (cvp_color)(case_integer(c, key) + 1);
}

static bool is_video(const test_case *c) {
    return color_of(c, "from") == CVP_COLOR_NV12;
}

static cvp_status refuse(const test_case *c) {
    if (is_video(c) && case_depth(c, "type") != CVP_U8)
        return cvp_fail(CVP_BAD_ARGUMENT, "type: nv12 is u8");
    if (!is_video(c) && case_integer(c, "encoding") != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "encoding: is for nv12");
    if (case_integer(c, "stacked") && (!is_video(c) || (case_integer(c, "rows") | case_integer(c, "cols")) % 2 != 0))
        return cvp_fail(CVP_BAD_ARGUMENT, "stacked: is for nv12 with even sides");
    return cvp_ok();
}

static void settle(test_case *c) {
    if (is_video(c)) {
        case_set(c, "type", 0);
    } else {
        case_set(c, "encoding", 0);
        case_set(c, "stacked", 0);
    }
    if (case_integer(c, "stacked")) {
        case_set(c, "rows", (double)cvp_round_up(case_integer(c, "rows"), 2));
        case_set(c, "cols", (double)cvp_round_up(case_integer(c, "cols"), 2));
    }
}

static void list_quick(grid *g) {
    grid_add(g, "type=u8,u16,f32/rows=3/cols=599/" ALL_PAIRS "/layout=pitched,roi");
    grid_add(g, "type=f32/rows=9/cols=70/" ALL_PAIRS "/fill=edges,bits");
    grid_add(g, "type=u8,u16,f32/rows=9/cols=70/from=bgr,rgba/fill=highest,tiny,wide");
    grid_add(g, "rows=38/cols=1040/from=nv12/to=gray,bgr,rgba/" ALL_ENCODINGS "/stacked=0,1");
    grid_add(g, "rows=1,2,3/cols=1,2,3,17/from=nv12/to=rgb");
    grid_add(g, "rows=6/cols=64/from=bgr,nv12/to=gray,rgb/" MIXED_LAYOUTS);
    list_small_shapes(g, "from=bgr,nv12/to=gray,rgba");
    grid_add(g, "rows=70002/cols=2/from=bgr,nv12/to=rgb/layout=roi");
    /* The common calls are drawn on small frames, but video has paths and defaults that begin at high definition. */
    grid_add(g, FULL_HD "/from=nv12/to=bgr");
    grid_add(g, FULL_HD "/from=bgr/to=gray");
    grid_add(g, "rows=720/cols=1280/from=nv12/to=rgb/stacked=1");
}

static void list_full(grid *g) {
    grid_add(g, "type=u8,u16,f32/rows=67/cols=1031/" ALL_PAIRS "/fill=uniform,photo");
    grid_add(g, FULL_HD "/from=nv12/to=bgr/" ALL_ENCODINGS "/stacked=0,1/layout=pitched");
    list_offsets(g, "from=bgr,nv12/to=gray,rgb");
    list_large_shapes(g, "from=bgr/to=gray,rgba", 3);
    list_limit_shapes(g, "from=gray,nv12/to=bgr");
}

static void list_bench(grid *g) {
    list_bench_sizes(g, "type=u8/from=bgr/to=gray");
    list_bench_sizes(g, "type=u8/from=nv12/to=rgb");
    grid_add(g, "type=u8/" ULTRA_HD "/from=nv12/to=bgr/encoding=bt709");
    grid_add(g, "type=u8/" LARGEST_IMAGE "/from=bgr/to=rgb,bgra");
    grid_add(g, "type=u8/" LARGEST_IMAGE "/from=gray,bgra/to=bgr");
    grid_add(g, "type=u8/" LARGEST_IMAGE "/from=bgr/to=gray/layout=roi");
    grid_add(g, "type=u16,f32/" ULTRA_HD "/from=rgb/to=gray");
}

static void list_cases(const suite *self, grid_kind kind, grid *g) {
    (void)self;
    if (kind == GRID_QUICK)
        list_quick(g);
    else if (kind == GRID_FULL)
        list_full(g);
    else if (kind == GRID_HUGE)
        grid_add(g, HUGE_IMAGE "/from=gray,nv12/to=gray");
    else if (kind == GRID_SWEEP)
        list_swept_sizes(g, "type=u8/from=bgr/to=gray");
    else if (kind == GRID_BENCH_SHORT)
        grid_add(g, "type=u8/" FULL_HD "/from=bgr,nv12/to=gray,rgb");
    else if (kind == GRID_BENCH)
        list_bench(g);
}

static cvp_status generate(problem *p) {
    const test_case *c = &p->c;
    const int64_t rows = case_integer(c, "rows"), cols = case_integer(c, "cols");
    const bool is_stacked = case_integer(c, "stacked");
    cvp_mat plane = shape_of(is_stacked ? rows / 2 * 3 : rows, cols, cvp_color_channels(color_of(c, "from")),
                             case_depth(c, "type"));
    CVP_TRY(problem_add(p, "src", ROLE_INPUT, plane, &plane));
    p->operands[0].shift = (int32_t)case_integer(c, "x") * plane.channels;
    CVP_TRY(fill_source(p, &plane));
    if (!is_video(c) || is_stacked)
        return cvp_ok();
    plane = shape_of(cvp_ceil_div(rows, 2), cvp_ceil_div(cols, 2), 2, CVP_U8);
    CVP_TRY(problem_add(p, "chroma", ROLE_INPUT, plane, &plane));
    return fill_image(&plane, (image_fill)case_integer(c, "fill"), random_key(case_data_key(c), "chroma"));
}

static cvp_status add_outputs(problem *p) {
    const cvp_mat src = view_of(p, NULL, "src");
    const bool is_stacked = is_video(&p->c) && problem_find(p, "chroma", 0) < 0;
    const int32_t channels = cvp_color_channels(color_of(&p->c, "to"));
    const cvp_mat dst = shape_of(is_stacked ? src.rows / 3 * 2 : src.rows, src.cols, channels, src.type);
    return problem_add(p, "dst", ROLE_OUTPUT, dst, NULL);
}

static void judge(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f) {
    (void)expected;
    cvp_convert_color_args args;
    bind_into(p, NULL, got, &args);
    judge_color(&args, p->profile, f);
}

/* Grey needs no chroma. */
static work estimate(const test_case *c) {
    const double plane = case_values(c) * cvp_type_size(case_depth(c, "type"));
    const int32_t from = cvp_color_channels(color_of(c, "from")), to = cvp_color_channels(color_of(c, "to"));
    const double chroma = is_video(c) && to > 1 ? plane / 2 : 0;
    return with_certain(c, WRITES_CERTAIN, memory_work(plane * from + chroma, plane * to));
}

static double extra_ns(const test_case *c) {
    static const double VALUE_NS = 8;
    return VALUE_NS * case_values(c) *
           (cvp_color_channels(color_of(c, "from")) + cvp_color_channels(color_of(c, "to")));
}

static bool would_replace_alpha(const test_case *c) {
    return cvp_color_channels(color_of(c, "from")) == 3 && cvp_color_channels(color_of(c, "to")) == 4;
}

/* A picture says what its colours are, so it is read in the format that the call expects. */
static picture_colours colours_of_source(const test_case *c) {
    static const picture_colours colours[] = {PICTURE_GREY, PICTURE_BGR,  PICTURE_RGB,
                                              PICTURE_BGRA, PICTURE_RGBA, PICTURE_OWN_COLOURS};
    if (would_replace_alpha(c))
        return color_of(c, "from") == CVP_COLOR_BGR ? PICTURE_BGR_OR_BGRA : PICTURE_RGB_OR_RGBA;
    return colours[case_integer(c, "from")];
}

static cvp_status keep_alpha(problem *p) {
    if (would_replace_alpha(&p->c) && view_of(p, NULL, "src").channels == 4) {
        const cvp_color with_alpha = color_of(&p->c, "from") == CVP_COLOR_BGR ? CVP_COLOR_BGRA : CVP_COLOR_RGBA;
        case_set(&p->c, "from", with_alpha - 1);
    }
    return cvp_ok();
}

static cvp_status save(const problem *p, const cvp_mat *got, output_files *out) {
    return save_with_picture(p, got, cvp_is_blue_first(color_of(&p->c, "to")), out);
}

const suite convert_color_suite = {
    SUITE_OF(convert_color),
    .summary = "an image in another pixel format, or decoded from NV12",
    .params = params,
    .judges_alone = true,
    .sweep_axis = "cols",
    .refuse = refuse,
    .common_calls = common_calls,
    .usual = "type=u8,f32/x=1,2,3,4,8,5..63" USUAL_FILL,
    .settle = settle,
    .extra_ns = extra_ns,
    .list_cases = list_cases,
    .generate = generate,
    .add_outputs = add_outputs,
    .judge = judge,
    .estimate = estimate,
    .picture_colours = colours_of_source,
    .take_files = keep_alpha,
    .save = save,
};
