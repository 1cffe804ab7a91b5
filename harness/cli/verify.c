#include <stdlib.h>

#include "harness/cli/common/choose.h"
#include "harness/results/seal.h"
#include "harness/results/verdict/page.h"

static cvp_status read_demanded(const options *o, text_pool *ids) {
    text_pool filters = {0};
    case_list cases = {0};
    cvp_status status = gather_filters(o, o->word_count, &filters);
    if (status.code == CVP_OK)
        status = select_cases(
            &(selection){.filters = (const char *const *)filters.texts, .filter_count = (int32_t)filters.count},
            &cases);
    for (int64_t i = 0; status.code == CVP_OK && i < cases.count; i++)
        text_pool_number(ids, case_format(&cases.cases[i]).text);
    free(cases.cases);
    text_pool_free(&filters);
    return status;
}

static void print_blind_spots(const stored_run *run) {
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        const char *name = table_specs[id].name;
        if (!is_main_table(id) || !run->tables[id].exists || !stored_run_has(run, id) || is_sealed(run, name))
            continue;
        printf("Cannot be checked in %s, for which run.csv has no digests: ", name);
        if (table_specs[id].kind == OF_RATIOS) {
            puts("how it ended, so the verdict leaves it out.");
            continue;
        }
        const bool has_count = *run_file_value_of(&run->facts, name, "rows");
        printf("whether %svalues were changed, and whether each routine asked for by name ran.\n",
               has_count ? "" : "rows were lost or ");
    }
}

static exit_code show(const stored_run *run, verdict_request request) {
    const run_verdict judged = judge_run(run, request);
    char *page = verdict_page(run, &judged);
    print_blind_spots(run);
    fputs(page, stdout);
    free(page);
    return exit_code_of(&judged);
}

static exit_code run(const options *o) {
    if (o->word_count != 1)
        return conclude(cvp_fail(CVP_BAD_ARGUMENT, "verify takes one run's folder; see `cvparity verify --help`"));
    const bool demands = o->given[OPTION_MUST_PASS] != NULL;
    text_pool demanded = {0};
    stored_run stored;
    cvp_status status = stored_run_read(o->words[0], STORED_WHOLE, &stored);
    if (status.code == CVP_OK && demands)
        status = read_demanded(o, &demanded);
    const verdict_request request = {.demanded = demands ? &demanded : NULL};
    const exit_code code = status.code == CVP_OK ? show(&stored, request) : conclude(status);
    stored_run_free(&stored);
    text_pool_free(&demanded);
    return code;
}

const command verify_command = {
    .name = "verify",
    .operands = " RUN",
    .summary = "Work out a stored run's verdict afresh, and see that its files are whole",
    .details = "Checks each table against run.csv and the must-pass list, and prints the page of verdict.txt.\n"
               "Exits with 0 only for an intact pass: with 1 if the run failed or does not conform, and with 3\n"
               "if it is incomplete or was changed. It says what cannot be checked in a run of release 1.0.\n",
    .takes = TAKES(OPTION_MUST_PASS),
    .help = {[OPTION_MUST_PASS] = "the run must conform to this list too; 1 and 2 are the shipped lists",
             [OPTION_OUT] = WRITES_NO_FILES},
    .run = run,
};
