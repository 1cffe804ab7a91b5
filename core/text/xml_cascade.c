/* Compiles OpenCV's two XML formats. The present one lists its features apart; the old one has them in its nodes. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/contracts/cascade.h"
#include "core/text/cascade_words.h"
#include "core/text/xml_tree.h"

enum { MOST_TREE_NODES = 255, NODE_VALUES = 4, RECT_VALUES = 5 };

typedef struct compiler {
    cvp_cascade cascade;
    bool is_old;
    cvp_cascade_node *features; /* as nodes without branches */
    int32_t feature_count;
    int32_t root, inner; /* where the present tree's first and second nodes go */
} compiler;

static cvp_status whole(const cvp_xml *where, const char *what, double value, int32_t lowest, int32_t highest,
                        int32_t *result) {
    if (value < lowest || value > highest || value != floor(value))
        return cvp_xml_fail(CVP_BAD_ARGUMENT, where, "has %g as %s, which must be a whole number from %d to %d", value,
                            what, lowest, highest);
    *result = (int32_t)value;
    return cvp_ok();
}

static cvp_status bounded(const cvp_xml *where, const char *what, double value, int32_t limit, float *result) {
    if (fabs(value) > limit)
        return cvp_xml_fail(CVP_UNSUPPORTED, where, "has %g as %s, which must be within +-%d", value, what, limit);
    *result = (float)value;
    return cvp_ok();
}

static cvp_status read_whole(const cvp_xml *element, int32_t lowest, int32_t highest, int32_t *result) {
    double value = 0;
    CVP_TRY(cvp_xml_numbers(element, &value, 1));
    return whole(element, "its value", value, lowest, highest, result);
}

static cvp_status read_threshold(const cvp_xml *parent, const char *name, float *result) {
    const cvp_xml *element = NULL;
    double value = 0;
    CVP_TRY(cvp_xml_child(parent, name, &element));
    CVP_TRY(cvp_xml_numbers(element, &value, 1));
    *result = (float)value;
    return cvp_ok();
}

static cvp_status check_length(const cvp_xml *list, int32_t most) {
    if (list->children < 1 || list->children > most)
        return cvp_xml_fail(CVP_BAD_ARGUMENT, list, "has %d items, and must have 1 to %d", list->children, most);
    return cvp_ok();
}

static cvp_status find_list(const cvp_xml *parent, const char *name, int32_t most, const cvp_xml **list) {
    CVP_TRY(cvp_xml_child(parent, name, list));
    return check_length(*list, most);
}

static cvp_status read_feature(cvp_cascade_shape *shape, const cvp_xml *feature, cvp_cascade_node *node) {
    const cvp_xml *rects = NULL, *tilted = cvp_xml_find(feature, "tilted");
    CVP_TRY(find_list(feature, "rects", CVP_COUNT(node->rects), &rects));
    if (tilted)
        CVP_TRY(read_whole(tilted, 0, 1, &node->tilted));
    shape->tilted |= node->tilted;
    int32_t i = 0;
    for (const cvp_xml *rect = rects->first; rect; rect = rect->next, i++) {
        double values[RECT_VALUES] = {0};
        int32_t sides[4] = {0};
        CVP_TRY(cvp_xml_numbers(rect, values, RECT_VALUES));
        for (int32_t k = 0; k < CVP_COUNT(sides); k++)
            CVP_TRY(whole(rect, "a rectangle's place or size", values[k], 0, CVP_CASCADE_MAX_WINDOW, &sides[k]));
        node->rects[i] = (cvp_cascade_rect){(uint8_t)sides[0], (uint8_t)sides[1], (uint8_t)sides[2], (uint8_t)sides[3]};
        if (!cvp_cascade_rect_fits(shape, node->rects[i], node->tilted))
            return cvp_xml_fail(CVP_BAD_ARGUMENT, rect, "is a rectangle that leaves the %d x %d window", shape->width,
                                shape->height);
        CVP_TRY(bounded(rect, "a weight", values[4], CVP_CASCADE_MAX_WEIGHT, &node->weights[i]));
    }
    return cvp_ok();
}

/* Of a node of the present tree, in the cascade. */
static int32_t place_of(const compiler *c, int32_t index) {
    return index == 0 ? c->root : c->inner + index - 1;
}

static cvp_status link_node(const compiler *c, const cvp_xml *where, double child, int32_t parent, int32_t count,
                            int32_t *next) {
    if (child <= parent || child >= count || child != floor(child))
        return cvp_xml_fail(CVP_BAD_ARGUMENT, where, "leads from node %d to %g, which is no later node of its tree",
                            parent, child);
    *next = place_of(c, (int32_t)child);
    return cvp_ok();
}

static cvp_status read_old_tree(compiler *c, const cvp_xml *tree, int32_t count) {
    static const char *const names[2][2] = {{"left_val", "left_node"}, {"right_val", "right_node"}};
    int32_t i = 0;
    for (const cvp_xml *item = tree->first; item; item = item->next, i++) {
        cvp_cascade_node *node = cvp_cascade_nodes(&c->cascade) + place_of(c, i);
        const cvp_xml *feature = NULL;
        CVP_TRY(cvp_xml_child(item, "feature", &feature));
        CVP_TRY(read_feature(&c->cascade.shape, feature, node));
        CVP_TRY(read_threshold(item, "threshold", &node->threshold));
        for (int32_t side = 0; side < 2; side++) {
            const cvp_xml *vote = cvp_xml_find(item, names[side][0]), *child = cvp_xml_find(item, names[side][1]);
            if (!vote && !child)
                return cvp_xml_fail(CVP_BAD_ARGUMENT, item, "lacks <%s> or <%s>", names[side][0], names[side][1]);
            double value = 0;
            CVP_TRY(cvp_xml_numbers(vote ? vote : child, &value, 1));
            CVP_TRY(vote ? bounded(vote, "a vote", value, cvp_cascade_vote_limit(&c->cascade.shape), &node->votes[side])
                         : link_node(c, child, value, i, count, &node->next[side]));
        }
    }
    return cvp_ok();
}

/* A node is two branches, a feature's index and a threshold. A branch above 0 names a node, and any other a leaf. */
static cvp_status read_tree(compiler *c, const cvp_xml *tree, int32_t count) {
    const cvp_xml *inner = NULL, *leaves = NULL;
    double values[MOST_TREE_NODES * NODE_VALUES] = {0}, votes[MOST_TREE_NODES + 1] = {0};
    CVP_TRY(cvp_xml_child(tree, "internalNodes", &inner));
    CVP_TRY(cvp_xml_child(tree, "leafValues", &leaves));
    CVP_TRY(cvp_xml_numbers(inner, values, count * NODE_VALUES));
    CVP_TRY(cvp_xml_numbers(leaves, votes, count + 1));
    const double *given = values;
    for (int32_t i = 0; i < count; i++, given += NODE_VALUES) {
        cvp_cascade_node *node = cvp_cascade_nodes(&c->cascade) + place_of(c, i);
        int32_t feature = 0, leaf = 0;
        CVP_TRY(whole(inner, "a feature's index", given[2], 0, c->feature_count - 1, &feature));
        *node = c->features[feature];
        node->threshold = (float)given[3];
        for (int32_t side = 0; side < 2; side++) {
            if (given[side] > 0) {
                CVP_TRY(link_node(c, inner, given[side], i, count, &node->next[side]));
            } else {
                CVP_TRY(whole(inner, "a leaf", given[side], -count, 0, &leaf));
                CVP_TRY(bounded(leaves, "a vote", votes[-leaf], cvp_cascade_vote_limit(&c->cascade.shape),
                                &node->votes[side]));
            }
        }
    }
    return cvp_ok();
}

static cvp_status find_trees(const compiler *c, const cvp_xml *stage, const cvp_xml **trees) {
    return find_list(stage, c->is_old ? "trees" : "weakClassifiers", CVP_CASCADE_MAX_NODES, trees);
}

static cvp_status count_nodes(const compiler *c, const cvp_xml *tree, int32_t *count) {
    *count = tree->children;
    if (c->is_old)
        return check_length(tree, MOST_TREE_NODES);
    const cvp_xml *inner = NULL;
    CVP_TRY(cvp_xml_child(tree, "internalNodes", &inner));
    return whole(inner, "its number of nodes (4 values each)", (double)cvp_xml_word_count(inner) / NODE_VALUES, 1,
                 MOST_TREE_NODES, count);
}

/* Counts the nodes, and leaves `inner` just after the roots. */
static cvp_status measure(compiler *c, const cvp_xml *stages) {
    c->cascade.shape.stages = stages->children;
    for (const cvp_xml *stage = stages->first; stage; stage = stage->next) {
        const cvp_xml *trees = NULL, *sibling = cvp_xml_find(stage, "next");
        if (sibling && !cvp_xml_says(sibling, "-1"))
            return cvp_xml_fail(CVP_UNSUPPORTED, sibling, "makes the stages a tree; only a chain is supported");
        CVP_TRY(find_trees(c, stage, &trees));
        for (const cvp_xml *tree = trees->first; tree; tree = tree->next, c->inner++) {
            int32_t count = 0;
            CVP_TRY(count_nodes(c, tree, &count));
            c->cascade.shape.nodes += count;
            if (c->cascade.shape.nodes > CVP_CASCADE_MAX_NODES)
                return cvp_xml_fail(CVP_UNSUPPORTED, tree, "takes the cascade beyond %d nodes", CVP_CASCADE_MAX_NODES);
        }
    }
    return cvp_ok();
}

static cvp_status read_stages(compiler *c, const cvp_xml *stages) {
    cvp_cascade_stage *to = cvp_cascade_stages(&c->cascade);
    for (const cvp_xml *stage = stages->first; stage; stage = stage->next, to++) {
        const cvp_xml *trees = NULL;
        CVP_TRY(read_threshold(stage, c->is_old ? "stage_threshold" : "stageThreshold", &to->threshold));
        CVP_TRY(find_trees(c, stage, &trees));
        for (const cvp_xml *tree = trees->first; tree; tree = tree->next, c->root++) {
            int32_t count = 0;
            CVP_TRY(count_nodes(c, tree, &count));
            CVP_TRY(c->is_old ? read_old_tree(c, tree, count) : read_tree(c, tree, count));
            c->inner += count - 1;
        }
        to->end = c->root;
    }
    return cvp_ok();
}

static cvp_status read_old_window(const cvp_xml *size, cvp_cascade_shape *shape) {
    double sides[2] = {0};
    CVP_TRY(cvp_xml_numbers(size, sides, 2));
    CVP_TRY(whole(size, "the width", sides[0], CVP_CASCADE_MIN_WINDOW, CVP_CASCADE_MAX_WINDOW, &shape->width));
    return whole(size, "the height", sides[1], CVP_CASCADE_MIN_WINDOW, CVP_CASCADE_MAX_WINDOW, &shape->height);
}

static cvp_status require_kind(const cvp_xml *top, const char *name, const char *kind) {
    const cvp_xml *element = NULL;
    CVP_TRY(cvp_xml_child(top, name, &element));
    return cvp_xml_says(element, kind)
               ? cvp_ok()
               : cvp_xml_fail(CVP_UNSUPPORTED, element, "is not %s, the only kind that is supported", kind);
}

static cvp_status read_window_and_features(compiler *c, const cvp_xml *top) {
    cvp_cascade_shape *shape = &c->cascade.shape;
    const cvp_xml *width = NULL, *height = NULL, *features = NULL;
    CVP_TRY(require_kind(top, "stageType", "BOOST"));
    CVP_TRY(require_kind(top, "featureType", "HAAR"));
    CVP_TRY(cvp_xml_child(top, "width", &width));
    CVP_TRY(cvp_xml_child(top, "height", &height));
    CVP_TRY(read_whole(width, CVP_CASCADE_MIN_WINDOW, CVP_CASCADE_MAX_WINDOW, &shape->width));
    CVP_TRY(read_whole(height, CVP_CASCADE_MIN_WINDOW, CVP_CASCADE_MAX_WINDOW, &shape->height));
    CVP_TRY(find_list(top, "features", CVP_CASCADE_MAX_NODES, &features));
    c->features = calloc((size_t)features->children, sizeof *c->features);
    if (!c->features)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no memory for the features");
    for (const cvp_xml *feature = features->first; feature; feature = feature->next)
        CVP_TRY(read_feature(shape, feature, &c->features[c->feature_count++]));
    return cvp_ok();
}

static cvp_status compile(compiler *c, const cvp_xml *storage) {
    const cvp_xml *top = storage->first, *stages = NULL;
    if (strcmp(storage->name, "opencv_storage") != 0 || !top)
        return cvp_xml_fail(CVP_BAD_ARGUMENT, storage, "is not an <opencv_storage> with a cascade in it");
    const cvp_xml *size = cvp_xml_find(top, "size");
    c->is_old = size != NULL;
    CVP_TRY(size ? read_old_window(size, &c->cascade.shape) : read_window_and_features(c, top));
    CVP_TRY(find_list(top, "stages", CVP_CASCADE_MAX_STAGES, &stages));
    CVP_TRY(measure(c, stages));
    const int64_t words = cvp_cascade_word_count(&c->cascade.shape);
    c->cascade.words = cvp_mat_view(calloc((size_t)words, sizeof(int32_t)), 1, words, 1, CVP_S32, CVP_HOST);
    if (!c->cascade.words.data)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no memory for the cascade");
    CVP_TRY(read_stages(c, stages));
    *(cvp_cascade_shape *)c->cascade.words.data = c->cascade.shape;
    return cvp_ok();
}

cvp_status cvp_cascade_parse(const char *xml, int64_t bytes, cvp_cascade *cascade) {
    if (!xml || !cascade)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is NULL", xml ? "cascade" : "xml");
    if (bytes < 0 || bytes > CVP_CASCADE_MAX_XML_BYTES)
        return cvp_fail(CVP_BAD_ARGUMENT, "the text must have 0 to %d bytes", CVP_CASCADE_MAX_XML_BYTES);
    /* The host program's locale may have a decimal comma. This changes only the present thread's. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no memory for a locale");
    locale_t hosts = uselocale(plain);
    compiler c = {0};
    cvp_xml *storage = NULL;
    cvp_status status = cvp_xml_parse(xml, (int32_t)bytes, &storage);
    if (status.code == CVP_OK)
        status = compile(&c, storage);
    uselocale(hosts);
    freelocale(plain);
    cvp_xml_free(storage);
    free(c.features);
    if (status.code != CVP_OK)
        cvp_cascade_free(&c.cascade);
    *cascade = c.cascade;
    return status;
}

/* The buffer's pages are touched only as far as the file reaches. */
static cvp_status parse_stream(FILE *stream, cvp_cascade *cascade) {
    char *xml = malloc(CVP_CASCADE_MAX_XML_BYTES + 1);
    if (!xml)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no memory for the text");
    const size_t bytes = fread(xml, 1, CVP_CASCADE_MAX_XML_BYTES + 1, stream);
    const cvp_status status = ferror(stream) ? cvp_fail(CVP_IO_ERROR, "%s", strerror(errno))
                                             : cvp_cascade_parse(xml, (int64_t)bytes, cascade);
    free(xml);
    return status;
}

cvp_status cvp_cascade_load(const char *path, cvp_cascade *cascade) {
    if (!path || !cascade)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is NULL", path ? "cascade" : "path");
    *cascade = (cvp_cascade){0};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return cvp_fail(CVP_IO_ERROR, "cannot open %.300s: %s", path, strerror(errno));
    const cvp_status status = parse_stream(stream, cascade);
    fclose(stream);
    return status.code == CVP_OK ? status : cvp_fail(status.code, "%.300s: %s", path, status.message);
}

void cvp_cascade_free(cvp_cascade *cascade) {
    if (!cascade)
        return;
    free(cascade->words.data);
    *cascade = (cvp_cascade){0};
}
