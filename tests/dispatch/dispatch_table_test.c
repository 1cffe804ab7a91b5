#include "tests/testing.h"

#include <stdio.h>
#include <unistd.h>

#include "core/dispatch/table_rules.h"
#include "gpu/dispatch/built_in.h"
#include "gpu/dispatch/table_set.h"
#include "harness/engine/cases/case.h"

static const cvp_card h100 = {132, 227 << 10, 90, 90, true};

static cvp_status parse(const char *text, cvp_table **table) {
    return cvp_table_parse(text, strlen(text), "t.csv", cvp_is_gpu_variant, NULL, table);
}

static cvp_table *table_of(const char *text) {
    cvp_table *table = NULL;
    assert_ok(parse(text, &table));
    return table;
}

static cvp_features features_of(const char *id) {
    test_case c;
    assert_ok(case_parse(id, &c));
    return case_features(&c);
}

/* 0 if no rule fits. */
static int64_t line_for(const cvp_table *table, const char *id) {
    const cvp_features features = features_of(id);
    const cvp_rule *rule = cvp_table_next(table, &features, NULL);
    return rule ? rule->line : 0;
}

static cvp_choice expect(const cvp_dispatch *dispatch, const char *id, const char *variant, cvp_origin origin) {
    const cvp_features features = features_of(id);
    const cvp_choice choice = cvp_choose(dispatch, &features, NULL);
    assert_string_equal(choice.variant, variant);
    assert_int_equal(choice.origin, origin);
    return choice;
}

TEST(ranges_include_both_ends_and_a_missing_key_never_fits) {
    cvp_table *table = table_of("routine,type,len,k,work,values,variant\n"
                                "match knn,u8,..64,,,,legacy\n"
                                "match knn,u8,65..128,,,,legacy\n"
                                "knn distances,u8,130..,0..,,,legacy\n"
                                "match radius,f32,,1,2400,,legacy\n"
                                "sum,,,,,60,reduce-128x8\n");
    assert_int_equal(line_for(table, "match/type=u8/len=64"), 2);
    assert_int_equal(line_for(table, "knn/type=u8/len=65"), 3);
    assert_int_equal(line_for(table, "knn/type=u8/len=128"), 3);
    assert_int_equal(line_for(table, "knn/type=u8/len=129"), 0);
    assert_int_equal(line_for(table, "knn/type=u8/len=130"), 4);
    assert_int_equal(line_for(table, "distances/type=u8/len=130"), 0);
    assert_int_equal(line_for(table, "knn/type=s8/len=64"), 0);
    assert_int_equal(line_for(table, "match/len=3/nq=10/nt=20"), 5);
    assert_int_equal(line_for(table, "radius/len=3/nq=10/nt=20/capacity=1"), 5);
    assert_int_equal(line_for(table, "sum/cn=3/rows=4/cols=5"), 6);
    assert_int_equal(line_for(table, "sum/cn=2/rows=4/cols=5"), 0);
    cvp_table_free(table);
}

TEST(what_spreadsheets_write_is_read) {
    static const char *const texts[] = {
        "\xEF\xBB\xBF# a \"note, here\r\nVariant, Routine ,LEN,\r\n\r\n,,,\r\n\"legacy\",\"match knn\",128\r\n",
        "\"# a, b\";;\rroutine;len;variant\r\r;;\rknn;128;legacy",
        "\nroutine\tnq\tlen\tvariant\n#\n\nknn\t\t128\tlegacy\n"};
    for (int32_t i = 0; i < CVP_COUNT(texts); i++) {
        cvp_table *table = table_of(texts[i]);
        assert_int_equal(line_for(table, "knn/len=128"), 5);
        assert_int_equal(line_for(table, "knn/len=127"), 0);
        cvp_table_free(table);
    }
}

TEST(faults_are_refused_with_their_line) {
    static const char *const faults[][2] = {
        {"", "has no header"},
        {"routine,length,variant", "line 1: there is no key 'length'"},
        {"routine,len", "line 1: the header has no column 'variant'"},
        {"routine,len,LEN,variant", "line 1: the header names 'LEN' twice"},
        {"routine,variant\n\nknn,tiled-1x1", "'t.csv', line 3: knn has no variant 'tiled-1x1'"},
        {"routine,variant\nknn sum,legacy", "line 2: sum has no variant 'legacy'"},
        {"routine,variant\nsort,legacy", "line 2: there is no routine 'sort'"},
        {"routine,variant\nknn", "line 2: variant is empty"},
        {"routine,variant\n,legacy", "line 2: routine is empty"},
        {"routine,variant\nknn,legacy,3", "line 2: more fields than the header"},
        {"routine,variant\nknn,\"legacy", "line 2: a quote"},
        {"routine,variant,len\nknn,legacy,9..8", "line 2: len is '9..8'"},
        {"routine,variant,len\nknn,legacy,..", "line 2: len is '..'"},
        {"routine,variant,len\nknn,legacy,1.024", "line 2: len is '1.024'"},
        {"routine,variant,type\nknn,legacy,float", "line 2: type is 'float'"},
        {"routine,variant,operation,issue_ns\n,,launch,1", "line 2: there is no operation 'launch'"},
        {"routine,variant,operation,issue_ns\n,,tiled_tile,-1", "line 2: issue_ns is '-1'"},
        {"routine,variant,operation,issue_ns\n,,tiled_tile,", "line 2: tiled_tile has no cost"},
        {"routine,variant,operation,issue_ns\n,,tiled_tile,1\n,,tiled_tile,2", "line 3: tiled_tile has its costs"},
        {"routine,variant,operation,issue_ns\nknn,,tiled_tile,1", "line 2: a row with an operation is no rule"},
        {"routine,variant,issue_ns\nknn,legacy,1", "line 2: issue_ns is given, but no operation"},
    };
    for (int32_t i = 0; i < CVP_COUNT(faults); i++) {
        cvp_table *table = NULL;
        assert_refused(parse(faults[i][0], &table), faults[i][1]);
        assert_null(table);
    }
}

TEST(image_defaults_follow_what_decides_the_time) {
    const cvp_dispatch dispatch = {.card = h100};
    expect(&dispatch, "nl_means/cn=3/rows=300/cols=494/block=7", "denoise-1-3", CVP_FROM_DEFAULT);
    expect(&dispatch, "nl_means/cn=3/rows=300/cols=494/block=31", "denoise-2-10", CVP_FROM_DEFAULT);
    expect(&dispatch, "nl_means/cn=3/rows=943/cols=544/block=31", "denoise-1-11", CVP_FROM_DEFAULT);
    expect(&dispatch, "match_template/type=u8/size=7/method=ccorr_normed", "template-direct", CVP_FROM_DEFAULT);
    expect(&dispatch, "match_template/type=u8/size=7/method=ccorr", "template-wide", CVP_FROM_DEFAULT);
    expect(&dispatch, "warp/type=u8/cn=3/rows=2319/cols=757", "warp-64x64", CVP_FROM_DEFAULT);
    expect(&dispatch, "warp/type=u16/cn=4/rows=2319/cols=757", "warp-64x16", CVP_FROM_DEFAULT);
}

TEST(rules_can_name_a_method_or_a_block) {
    cvp_table *user =
        table_of("routine,method,block,variant\nmatch_template,CCOEFF,,template-narrow\nnl_means,,9..,denoise-1-11\n");
    const cvp_dispatch dispatch = {.user = user, .card = h100};
    expect(&dispatch, "match_template/size=3/method=ccoeff", "template-narrow", CVP_FROM_USER);
    expect(&dispatch, "match_template/size=3/method=ccoeff_normed", "template-direct", CVP_FROM_DEFAULT);
    expect(&dispatch, "nl_means/rows=50/block=9", "denoise-1-11", CVP_FROM_USER);
    expect(&dispatch, "nl_means/rows=50/block=7", "denoise-1-3", CVP_FROM_DEFAULT);
    cvp_table_free(user);
}

TEST(the_caller_precedes_the_user_the_built_in_table_and_the_default) {
    cvp_table *user = table_of("routine,len,variant\nknn,2,auto\nknn,..2,classic-32x4\n");
    cvp_table *built_in = table_of("routine,len,variant\nknn,..3,classic-32x8\n");
    cvp_table *shipped = NULL;
    assert_ok(cvp_built_in_table(90, &shipped));
    built_in->costs = shipped->costs;
    cvp_table_free(shipped);
    cvp_dispatch dispatch = {NULL, user, built_in, h100};
    expect(&dispatch, "knn/len=1", "classic-32x4", CVP_FROM_USER);
    expect(&dispatch, "knn/len=2", "classic-32x8", CVP_FROM_BUILT_IN);
    expect(&dispatch, "knn/len=3", "classic-32x8", CVP_FROM_BUILT_IN);
    expect(&dispatch, "knn/len=4/nq=8/nt=8", "classic-16x8", CVP_FROM_DEFAULT);
    expect(&dispatch, "sum/rows=8/cols=8", "reduce-256x4", CVP_FROM_DEFAULT);
    expect(&dispatch, "convert_to/to=f64/rows=1024/cols=1024", "map-256x4", CVP_FROM_DEFAULT);
    expect(&dispatch, "copy_to/rows=1024/cols=1024", "map-128x1", CVP_FROM_DEFAULT);
    expect(&dispatch, "integral/rows=4096/cols=4096", "integral-32x256", CVP_FROM_DEFAULT);
    expect(&dispatch, "upload", "", CVP_FROM_DEFAULT);
    dispatch.forced = "legacy";
    expect(&dispatch, "knn/len=1", "legacy", CVP_FROM_CALLER);
    cvp_table_free(user);
    cvp_table_free(built_in);
}

TEST(a_rule_that_cannot_run_is_passed_over) {
    cvp_table *user = table_of("routine,variant\nknn,tensor-256x64\nknn,tiled-128x128\nknn,legacy\n");
    cvp_dispatch dispatch = {NULL, user, NULL, h100};
    const cvp_choice first = expect(&dispatch, "knn", "tensor-256x64", CVP_FROM_USER);
    const cvp_features features = features_of("knn");
    assert_string_equal(cvp_choose(&dispatch, &features, &first).variant, "tiled-128x128");
    expect(&dispatch, "knn/norm=l1", "tiled-128x128", CVP_FROM_USER);
    expect(&dispatch, "knn/type=s16", "tiled-128x128", CVP_FROM_USER);
    dispatch.card = (cvp_card){20, 48 << 10, 61, 61, false};
    expect(&dispatch, "knn", "legacy", CVP_FROM_USER);
    cvp_table_free(user);
}

TEST(every_shipped_table_parses) {
    cvp_table *table = NULL;
    assert_non_null(cvp_embedded_tables[0].name);
    for (const cvp_embedded_table *file = cvp_embedded_tables; file->name; file++) {
        assert_ok(cvp_built_in_table(file->architecture, &table));
        assert_non_null(table);
        cvp_table_free(table);
    }
    assert_ok(cvp_built_in_table(1, &table));
    assert_int_equal(table->count, 0);
    for (cvp_operation operation = 0; operation < CVP_OPERATION_COUNT; operation++)
        assert_true(cvp_knows_cost(&table->costs, operation));
    cvp_table_free(table);
}

TEST(the_users_costs_replace_the_built_in_ones_one_by_one) {
    cvp_table *built_in = NULL, *user = table_of("routine;variant;Operation;latency_ns\n;;filter_start;1000000,5\n");
    assert_ok(cvp_built_in_table(90, &built_in));
    cvp_dispatch dispatch = {NULL, NULL, built_in, h100};
    dispatch.card.has_warpgroups = false;
    expect(&dispatch, "knn/nq=4096/nt=4096", "tensor-256x64", CVP_FROM_DEFAULT);
    dispatch.user = user;
    expect(&dispatch, "knn/nq=4096/nt=4096", "tiled-64x128", CVP_FROM_DEFAULT);
    expect(&dispatch, "knn/type=u8/nq=4096/nt=4096", "tensor-256x64", CVP_FROM_DEFAULT);
    cvp_table_free(user);
    cvp_table_free(built_in);
}

TEST(the_environment_is_read_at_once_and_a_failed_load_changes_nothing) {
    char path[] = "/tmp/cvparity-table-XXXXXX";
    assert_true(dprintf(mkstemp(path), "routine,variant\nknn,legacy\n") > 0);
    setenv(CVP_TABLE_VARIABLE, path, 1);
    cvp_table_set set = {0}, other = {0};
    assert_ok(cvp_tables_from_environment(&set));
    unlink(path);
    assert_refused(cvp_tables_from_environment(&other), "CVPARITY_TABLE: cannot read");
    assert_refused(cvp_tables_load(&set, path), "cannot read");
    assert_ok(cvp_tables_prepare(&set, 90));
    assert_int_equal(line_for(set.user, "knn"), 2);
    assert_non_null(set.built_in);
    assert_ok(cvp_tables_load(&set, NULL));
    assert_null(set.user);
    cvp_tables_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_include_both_ends_and_a_missing_key_never_fits),
        cmocka_unit_test(what_spreadsheets_write_is_read),
        cmocka_unit_test(faults_are_refused_with_their_line),
        cmocka_unit_test(image_defaults_follow_what_decides_the_time),
        cmocka_unit_test(rules_can_name_a_method_or_a_block),
        cmocka_unit_test(the_caller_precedes_the_user_the_built_in_table_and_the_default),
        cmocka_unit_test(a_rule_that_cannot_run_is_passed_over),
        cmocka_unit_test(every_shipped_table_parses),
        cmocka_unit_test(the_users_costs_replace_the_built_in_ones_one_by_one),
        cmocka_unit_test(the_environment_is_read_at_once_and_a_failed_load_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
