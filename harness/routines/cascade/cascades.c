#include "harness/routines/cascade/cascades.h"

#include <stdlib.h>
#include <string.h>

#include "core/contracts/cascade.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"

const char *const cascade_names[] = {"stumps",
                                     "trees",
                                     "tilted",
                                     "large",
                                     "ties",
                                     "open",
                                     "slits",
                                     "bad_shape",
                                     "bad_stage",
                                     "bad_rect",
                                     "bad_link",
                                     "bad_vote",
                                     "eye",
                                     "eye_tree_eyeglasses",
                                     "frontalcatface",
                                     "frontalcatface_extended",
                                     "frontalface_alt",
                                     "frontalface_alt2",
                                     "frontalface_alt_tree",
                                     "frontalface_default",
                                     "fullbody",
                                     "lefteye_2splits",
                                     "licence_plate_rus_16stages",
                                     "lowerbody",
                                     "profileface",
                                     "righteye_2splits",
                                     "russian_plate_number",
                                     "smile",
                                     "upperbody",
                                     NULL};

/* A stage has `growth` more trees than the one before. The share of its votes that it asks for rises to `strictness`.
 */
typedef struct recipe {
    const char *name;
    int32_t width, height, tilted, stages, first_trees, growth, tree_nodes;
    float strictness;
    void (*alter)(cvp_cascade *cascade);
} recipe;

typedef struct dice {
    uint64_t key, thrown;
} dice;

static int32_t roll(dice *d, int32_t sides) {
    return (int32_t)random_below(d->key, d->thrown++, sides);
}

static float roll_between(dice *d, float low, float high) {
    return low + (high - low) * (float)random_unit(d->key, d->thrown++);
}

static cvp_cascade_rect rect_of(int32_t x, int32_t y, int32_t width, int32_t height) {
    return (cvp_cascade_rect){(uint8_t)x, (uint8_t)y, (uint8_t)width, (uint8_t)height};
}

/* A cell of a grid that starts at the first one. */
static cvp_cascade_rect cell_of(cvp_cascade_rect first, bool tilted, int32_t col, int32_t row) {
    const int32_t along = col * first.width, down = row * first.height;
    return rect_of(first.x + along - (tilted ? down : 0), first.y + down + (tilted ? along : 0), first.width,
                   first.height);
}

/* A grid of up to 3 x 3 cells, against one cell of it or two. */
static cvp_cascade_node draw_feature(dice *d, const cvp_cascade_shape *shape) {
    static const int32_t grids[][2] = {{2, 1}, {1, 2}, {3, 1}, {1, 3}, {2, 2}, {3, 3}};
    for (;;) {
        const int32_t *grid = grids[roll(d, CVP_COUNT(grids))], cells = grid[0] * grid[1];
        const bool tilted = shape->tilted && roll(d, 3) > 0;
        const int32_t x = roll(d, shape->width), y = roll(d, shape->height);
        const int32_t width = 1 + roll(d, shape->width / grid[0]), height = 1 + roll(d, shape->height / grid[1]);
        const cvp_cascade_rect first = rect_of(x, y, width, height);
        cvp_cascade_node node = {.rects = {rect_of(x, y, width * grid[0], height * grid[1]),
                                           cell_of(first, tilted, grid[0] / 2, grid[1] / 2)},
                                 .weights = {-1, (float)cells},
                                 .tilted = tilted};
        if (cells == 4) {
            node.rects[2] = first;
            node.weights[1] = node.weights[2] = 2;
        }
        if (cvp_cascade_rect_fits(shape, node.rects[0], tilted))
            return node;
    }
}

/* The feature on what the generated cascades look for: a dark spot in the middle of the window. It is a slanted
 * ellipse, because a round one gives no 2 x 2 feature a response. */
static int64_t response_to_spot(const cvp_cascade_node *node, const cvp_cascade_shape *shape) {
    int64_t response = 0;
    for (int32_t i = 0; i < CVP_COUNT(node->rects); i++) {
        const cvp_cascade_rect r = node->rects[i];
        for (int32_t down = 0; down < r.height; down++) {
            for (int32_t along = 0; along < r.width; along++) {
                const int32_t x = r.x + along - node->tilted * down, y = r.y + down + node->tilted * along;
                const int64_t dx = 2 * x + 1 - shape->width, dy = 2 * y + 1 - shape->height;
                response += (int64_t)node->weights[i] * (3 * dx * dx + dx * dy + 4 * dy * dy);
            }
        }
    }
    return response;
}

/* A stump that votes for windows whose feature has the spot's sign. */
static cvp_cascade_node draw_stump(dice *d, const cvp_cascade_shape *shape) {
    for (;;) {
        cvp_cascade_node node = draw_feature(d, shape);
        const int64_t response = response_to_spot(&node, shape);
        if (response == 0)
            continue;
        node.threshold = roll_between(d, -0.001F, 0.003F) * (response > 0 ? 1.0F : -1.0F);
        node.votes[response > 0] = roll_between(d, 0.5F, 1);
        node.votes[response < 0] = -roll_between(d, 0.5F, 1);
        return node;
    }
}

static int32_t trees_before(const recipe *r, int32_t stage) {
    return stage * r->first_trees + stage * (stage - 1) / 2 * r->growth;
}

/* Tree t has 1 + t % tree_nodes nodes, each on a branch of the one before. */
static cvp_cascade grow_cascade(const recipe *r) {
    const int32_t trees = trees_before(r, r->stages);
    cvp_cascade cascade = {.shape = {r->width, r->height, r->tilted, r->stages, 0}};
    for (int32_t tree = 0; tree < trees; tree++)
        cascade.shape.nodes += 1 + tree % r->tree_nodes;
    const int64_t words = cvp_cascade_word_count(&cascade.shape);
    cascade.words = cvp_mat_view(allocate(words, sizeof(int32_t)), 1, words, 1, CVP_S32, CVP_HOST);
    *(cvp_cascade_shape *)cascade.words.data = cascade.shape;
    for (int32_t stage = 0; stage < r->stages; stage++) {
        const int32_t end = trees_before(r, stage + 1), count = end - trees_before(r, stage);
        const float share = r->strictness * (float)(stage + 1) / (float)(stage + 4);
        cvp_cascade_stages(&cascade)[stage] = (cvp_cascade_stage){end, share * (float)count};
    }
    cvp_cascade_node *nodes = cvp_cascade_nodes(&cascade);
    dice d = {random_key(0, r->name), 0};
    for (int32_t tree = 0, unused = trees; tree < trees; tree++) {
        cvp_cascade_node *node = &nodes[tree];
        *node = draw_stump(&d, &cascade.shape);
        for (int32_t i = 0; i < tree % r->tree_nodes; i++) {
            node->next[roll(&d, 2)] = unused;
            node = &nodes[unused++];
            *node = draw_stump(&d, &cascade.shape);
        }
    }
    return cascade;
}

/* Features that are exactly 0 unless a product is fused with the sum, and totals that meet their thresholds exactly:
 * in even stages but for a vote that f32 would lose, and in odd ones only thanks to the slack. */
static void make_ties(cvp_cascade *cascade) {
    cvp_cascade_node *nodes = cvp_cascade_nodes(cascade);
    for (int32_t i = 0, first = 0; i < cascade->shape.stages; i++) {
        cvp_cascade_stage *stage = &cvp_cascade_stages(cascade)[i];
        const float vote = i % 2 ? 1 : 128;
        const int32_t half = (stage->end - first) / 2;
        for (int32_t tree = first; tree < stage->end; tree++) {
            const int32_t x = tree * 5 % (cascade->shape.width - 1), y = tree * 3 % (cascade->shape.height - 1);
            nodes[tree] =
                (cvp_cascade_node){.rects = {rect_of(x, y, 1, 1), rect_of(x + tree % 2, y + 1 - tree % 2, 1, 1)},
                                   .weights = {0.1F, -0.1F},
                                   .votes = {tree == first ? -0x1p-30F : 0, tree == first ? 0 : vote}};
        }
        stage->threshold = vote * (float)half + 5e-6F;
        first = stage->end;
    }
}

/* Stumps come in pairs on one feature, and a window passes if any feature lies between its pair's thresholds. Those are
 * too close for a threshold, weight or norm of 16 bits. */
static void make_slits(cvp_cascade *cascade) {
    static const float WIDTH = 0x1p-13F;
    cvp_cascade_node *nodes = cvp_cascade_nodes(cascade);
    dice d = {0};
    for (int32_t i = 0; i < cascade->shape.nodes; i += 2) {
        const int32_t x = roll(&d, cascade->shape.width - 1), y = roll(&d, cascade->shape.height);
        nodes[i] = (cvp_cascade_node){.rects = {rect_of(x, y, 1, 1), rect_of(x + 1, y, 1, 1)}, .votes = {0, 1}};
        nodes[i].weights[0] = roll_between(&d, 1, 2);
        nodes[i].weights[1] = -nodes[i].weights[0];
        nodes[i].threshold = roll_between(&d, 0.03F, 0.08F);
        nodes[i + 1] = nodes[i];
        nodes[i + 1].threshold *= 1 + WIDTH;
        nodes[i + 1].votes[1] = -1;
    }
    cvp_cascade_stages(cascade)->threshold = 1;
}

static void accept_all(cvp_cascade *cascade) {
    cvp_cascade_stages(cascade)->threshold = -FLT_MAX;
}

static void spoil_shape(cvp_cascade *cascade) {
    ((cvp_cascade_shape *)cascade->words.data)->tilted = -1;
}

static void spoil_stage(cvp_cascade *cascade) {
    cvp_cascade_stages(cascade)[cascade->shape.stages - 1].end = cascade->shape.nodes + 1;
}

static void spoil_rect(cvp_cascade *cascade) {
    cvp_cascade_nodes(cascade)[cascade->shape.nodes - 1].rects[2] = rect_of(0, UINT8_MAX, 1, UINT8_MAX);
}

static void spoil_link(cvp_cascade *cascade) {
    cvp_cascade_nodes(cascade)[1].next[1] = cascade->shape.nodes;
}

static void spoil_vote(cvp_cascade *cascade) {
    cvp_cascade_nodes(cascade)->votes[0] = NAN;
}

static const recipe recipes[] = {
    {"stumps", 24, 24, 0, 16, 9, 8, 1, 0.18F, NULL},    {"trees", 20, 20, 0, 10, 5, 5, 3, 0.14F, NULL},
    {"tilted", 35, 18, 1, 8, 6, 6, 2, 0.1F, NULL},      {"large", 96, 96, 1, 4, 4, 4, 2, 0.1F, NULL},
    {"ties", 7, 9, 0, 6, 6, 1, 1, 0, make_ties},        {"open", 4, 5, 0, 1, 1, 0, 1, 0, accept_all},
    {"bad_shape", 8, 8, 0, 2, 2, 1, 2, 0, spoil_shape}, {"bad_stage", 8, 8, 0, 2, 2, 1, 2, 0, spoil_stage},
    {"bad_rect", 8, 8, 0, 2, 400, 1, 2, 0, spoil_rect}, {"bad_link", 8, 8, 0, 2, 2, 1, 2, 0, spoil_link},
    {"bad_vote", 8, 8, 0, 2, 2, 1, 2, 0, spoil_vote},   {"slits", 8, 8, 0, 1, 300, 0, 1, 0, make_slits},
};

char *cascade_path(const char *name) {
    const char *folder = getenv("CVPARITY_CASCADES");
    return format_text("%s/haarcascade_%s.xml", folder && *folder ? folder : "/usr/share/opencv4/haarcascades", name);
}

cvp_status make_cascade(const char *name, cvp_cascade *cascade) {
    for (const recipe *r = recipes; r < recipes + CVP_COUNT(recipes); r++) {
        if (strcmp(r->name, name) != 0)
            continue;
        *cascade = grow_cascade(r);
        if (r->alter)
            r->alter(cascade);
        return cvp_ok();
    }
    char *path = cascade_path(name);
    const cvp_status status = cvp_cascade_load(path, cascade);
    free(path);
    if (status.code == CVP_IO_ERROR)
        return cvp_fail(status.code, "%s; install opencv-data, or name the folder in CVPARITY_CASCADES",
                        status.message);
    return status;
}
