/* The compiler of cascades: both formats, and what it says of broken ones. */
#include <locale.h>

#include "core/text/cascade_words.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "tests/testing.h"

/* One stage: a tree of two nodes, the second tilted, and a stump. */
static const char PRESENT[] = "<opencv_storage><cascade><stageType>BOOST</stageType>\n"
                              "<featureType>HAAR</featureType>\n"
                              "<height>8</height><width>10</width>\n"
                              "<stages><_><stageThreshold>0.5</stageThreshold><weakClassifiers>\n"
                              "<_><internalNodes>0 1 0 0.25 -1 -2 1 -0.125</internalNodes>\n"
                              "<leafValues>1 2 3</leafValues></_>\n"
                              "<_><internalNodes>0 -1 0 7e-1</internalNodes><leafValues>4. 5.</leafValues></_>\n"
                              "</weakClassifiers></_></stages><features>\n"
                              "<_><rects><_>0 0 10 8 -1.</_><_>5 0 5 8 2.</_></rects></_>\n"
                              "<_><rects><_>4 1 3 4 -1.</_><_>4 1 1 4 3.</_></rects><tilted>1</tilted></_>\n"
                              "</features></cascade></opencv_storage>\n";

static const char OLD[] =
    "<opencv_storage><any><size>10 8</size><stages><_><trees><_>\n"
    "<_><feature><rects><_>0 0 10 8 -1.</_><_>5 0 5 8 2.</_></rects></feature>\n"
    "<threshold>0.25</threshold><left_val>1</left_val><right_node>1</right_node></_>\n"
    "<_><feature><rects><_>4 1 3 4 -1.</_><_>4 1 1 4 3.</_></rects><tilted>1</tilted></feature>\n"
    "<threshold>-0.125</threshold><left_val>2</left_val><right_val>3</right_val></_></_>\n"
    "<_><_><feature><rects><_>0 0 10 8 -1.</_><_>5 0 5 8 2.</_></rects></feature>\n"
    "<threshold>0.7</threshold><left_val>4</left_val><right_val>5</right_val></_></_>\n"
    "</trees><stage_threshold>0.5</stage_threshold><next>-1</next></_></stages></any></opencv_storage>\n";

static cvp_status parse(const char *xml, cvp_cascade *cascade) {
    return cvp_cascade_parse(xml, (int64_t)strlen(xml), cascade);
}

TEST(both_formats_give_the_documented_words) {
    const struct {
        cvp_cascade_shape shape;
        cvp_cascade_stage stage;
        cvp_cascade_node nodes[3];
    } words = {{10, 8, 1, 1, 3},
               {2, 0.5F},
               {{{{0, 0, 10, 8}, {5, 0, 5, 8}}, {-1, 2}, 0, 0.25F, {0, 2}, {1, 0}},
                {{{0, 0, 10, 8}, {5, 0, 5, 8}}, {-1, 2}, 0, 0.7F, {0, 0}, {4, 5}},
                {{{4, 1, 3, 4}, {4, 1, 1, 4}}, {-1, 3}, 1, -0.125F, {0, 0}, {2, 3}}}};
    for (int32_t old = 0; old < 2; old++) {
        cvp_cascade cascade;
        assert_ok(parse(old ? OLD : PRESENT, &cascade));
        assert_ptr_equal(uselocale((locale_t)0), LC_GLOBAL_LOCALE);
        assert_memory_equal(&cascade.shape, &words.shape, sizeof words.shape);
        assert_int_equal(cascade.words.cols * 4, sizeof words);
        assert_memory_equal(cascade.words.data, &words, sizeof words);
        cvp_cascade_free(&cascade);
    }
}

TEST(a_flaw_is_named_with_its_line) {
    static const struct {
        const char *xml, *from, *to;
        cvp_code code;
        const char *message;
    } flaws[] = {
        {PRESENT, "HAAR", "LBP", CVP_UNSUPPORTED, "line 2: <featureType> is not HAAR"},
        {PRESENT, ">10<", ">97<", CVP_BAD_ARGUMENT, "line 3: <width> has 97"},
        {PRESENT, "<height>8</height>", "", CVP_BAD_ARGUMENT, "line 1: <cascade> lacks <height>"},
        {PRESENT, "0.5", "nan", CVP_BAD_ARGUMENT, "line 4: <stageThreshold> value 1 is not a finite number"},
        {PRESENT, "0.25", "0,25", CVP_BAD_ARGUMENT, "line 5: <internalNodes> value 4 is not"},
        {PRESENT, "-1 -2 1", "-1 1 1", CVP_BAD_ARGUMENT, "line 5: <internalNodes> leads from node 1 to 1"},
        {PRESENT, "-1 -2 1", "-1 -3 1", CVP_BAD_ARGUMENT, "line 5: <internalNodes> has -3 as a leaf"},
        {PRESENT, "-1 -2 1", "-1 -2 2", CVP_BAD_ARGUMENT, "line 5: <internalNodes> has 2 as a feature's index"},
        {PRESENT, "-1 -2 1", "-1 -2", CVP_BAD_ARGUMENT, "line 5: <internalNodes> has 1.75 as its number of nodes"},
        {PRESENT, "1 2 3", "1 2", CVP_BAD_ARGUMENT, "line 6: <leafValues> has 2 values, and must have 3"},
        {PRESENT, "4. 5.", "4. 1e6", CVP_UNSUPPORTED, "line 7: <leafValues> has 1e+06 as a vote"},
        {PRESENT, "5 0 5 8", "6 0 5 8", CVP_BAD_ARGUMENT, "line 9: <_> is a rectangle that leaves the 10 x 8 window"},
        {PRESENT, "4 1 3 4", "3 1 3 4", CVP_BAD_ARGUMENT, "line 10: <_> is a rectangle that leaves"},
        {PRESENT, "4 1 3 4", "4 2 3 4", CVP_BAD_ARGUMENT, "line 10: <_> is a rectangle that leaves"},
        {PRESENT, "</features>", "", CVP_BAD_ARGUMENT, "line 11: bad XML"},
        {PRESENT, "<opencv", "<!DOCTYPE a [<!ENTITY b 'c'>]><opencv", CVP_UNSUPPORTED, "line 1: a document type"},
        {OLD, "node>1", "node>2", CVP_BAD_ARGUMENT, "line 3: <right_node> leads from node 0 to 2"},
        {OLD, "<left_val>2</left_val>", "", CVP_BAD_ARGUMENT, "line 4: <_> lacks <left_val> or <left_node>"},
        {OLD, "<next>-1", "<next>1", CVP_UNSUPPORTED, "line 8: <next> makes the stages a tree"},
    };
    for (int32_t i = 0; i < CVP_COUNT(flaws); i++) {
        const char *at = strstr(flaws[i].xml, flaws[i].from);
        char *xml =
            format_text("%.*s%s%s", (int)(at - flaws[i].xml), flaws[i].xml, flaws[i].to, at + strlen(flaws[i].from));
        cvp_cascade cascade;
        assert_status(parse(xml, &cascade), flaws[i].code, flaws[i].message);
        assert_null(cascade.words.data);
        free(xml);
    }
}

TEST(whatever_is_accepted_is_sound) {
    static const char letters[] = "0123456789-. e<";
    int32_t accepted = 0;
    for (uint64_t key = 0; key < 4000; key++) {
        char *xml = format_text("%s", key % 2 ? OLD : PRESENT);
        xml[random_below(key, 0, (int64_t)strlen(xml))] = letters[random_below(key, 1, sizeof letters - 1)];
        cvp_cascade cascade;
        const cvp_status status = parse(xml, &cascade);
        free(xml);
        if (status.code != CVP_OK) {
            assert_contains(status.message, "line ");
            continue;
        }
        accepted++;
        assert_true(cvp_cascade_shape_is_sound(&cascade) && cvp_cascade_stage_is_sound(&cascade, 0));
        for (int32_t i = 0; i < cascade.shape.nodes; i++)
            assert_true(cvp_cascade_node_is_sound(&cascade, i));
        cvp_cascade_free(&cascade);
    }
    assert_true(accepted > 100);
}

TEST(nesting_has_a_limit) {
    char xml[3 * 65 + 1] = "";
    for (int32_t i = 0; i < 3 * 65; i++)
        xml[i] = "<a>"[i % 3];
    cvp_cascade cascade;
    assert_status(parse(xml, &cascade), CVP_UNSUPPORTED, "line 1: elements nest more than 64 deep");
    assert_refused(parse(xml + 3, &cascade), "bad XML");
}

TEST(a_file_that_cannot_be_read_is_named) {
    cvp_cascade cascade;
    assert_status(cvp_cascade_load("absent.xml", &cascade), CVP_IO_ERROR, "cannot open absent.xml");
    assert_status(cvp_cascade_load(".", &cascade), CVP_IO_ERROR, ".: ");
    assert_refused(parse("", &cascade), "line 1: bad XML");
}

/* The argument, if any, is a locale with a decimal comma. */
int main(int argc, char **argv) {
    if (argc > 1 && (!setlocale(LC_NUMERIC, argv[1]) || strcmp(localeconv()->decimal_point, ",") != 0))
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_formats_give_the_documented_words), cmocka_unit_test(a_flaw_is_named_with_its_line),
        cmocka_unit_test(whatever_is_accepted_is_sound), cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(a_file_that_cannot_be_read_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
