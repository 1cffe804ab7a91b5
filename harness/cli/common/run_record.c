#include "harness/cli/common/run_record.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/cli/common/resume.h"
#include "harness/report/export/export.h"
#include "harness/results/seal.h"
#include "harness/results/verdict/page.h"

static cvp_status claim_own_folder(run_record *r) {
    return claim_folder(&r->claim, r->folder, r->command, r->command_line, r->resumes);
}

/* An earlier JUnit file must not pass for that of a run which breaks off. Fails if no new one could be written. */
static cvp_status withdraw_junit(const run_record *r) {
    const char *path = r->options->given[OPTION_JUNIT];
    if (!path)
        return cvp_ok();
    new_file trial;
    CVP_TRY(new_file_open(&trial, path));
    if (trial.partial_path)
        unlink(trial.path);
    new_file_discard(&trial);
    return cvp_ok();
}

cvp_status run_record_claim(run_record *r, const options *o, const char *name, resumption resumes) {
    *r = (run_record){.options = o,
                      .command = name,
                      .resumes = resumes,
                      .command_line = shell_line((const char *const *)o->argv, o->argc)};
    if (o->given[OPTION_JUNIT])
        CVP_TRY(refuse_foreign_file(o->given[OPTION_JUNIT], JUNIT_MARK));
    struct stat found;
    if (o->given[OPTION_OUT] && stat(o->given[OPTION_OUT], &found) == 0 && S_ISDIR(found.st_mode)) {
        r->folder = format_text("%s", o->given[OPTION_OUT]);
        CVP_TRY(claim_own_folder(r));
    }
    if (o->given[OPTION_JUNIT] && stat(o->given[OPTION_JUNIT], &found) == 0 && S_ISREG(found.st_mode))
        return withdraw_junit(r);
    return cvp_ok();
}

cvp_status run_record_start(run_record *r, const supervisor *runner, run_description run) {
    if (!r->folder) {
        CVP_TRY(open_out_folder(r->options, &r->folder));
        CVP_TRY(claim_own_folder(r));
    }
    run.command = r->command;
    run.command_line = r->command_line;
    run.plan = &runner->plan;
    run.setting = &runner->setting;
    CVP_TRY(run_file_describe(&r->file, r->folder, &r->claim.facts, &run));
    CVP_TRY(meet_earlier_run(&r->file, &r->claim, r->command_line));
    CVP_TRY(run_file_save(&r->file));
    r->has_started = true;
    const cvp_status withdrawn = claim_withdraw_report(&r->claim);
    claim_confirm(&r->claim);
    CVP_TRY(withdrawn);
    CVP_TRY(withdraw_junit(r));
    /* The page of the folder's other commands must not outlive a kill. */
    char *page = format_text("%s/" VERDICT_FILE, r->folder);
    const bool has_page = unlink(page) == 0;
    free(page);
    return has_page ? verdict_page_renew(r->folder) : cvp_ok();
}

static cvp_status save_ending(run_file *file, cvp_status ending) {
    run_file_set_own(file, "ending", "%s", ending.message);
    return run_file_save(file);
}

static exit_code end_before_start(run_record *r, cvp_status ending) {
    const exit_code code = conclude(ending);
    if (code == EXIT_WRONG_CALL) {
        claim_undo(&r->claim);
        return code;
    }
    if (claim_admit_failure(&r->claim, r->command_line) && save_ending(&r->claim.facts, ending).code == CVP_OK)
        verdict_page_renew(r->folder);
    claim_confirm(&r->claim);
    return code;
}

/* The digests are of the tables as any reader will find them. */
static cvp_status finish(run_record *r, const stored_run *written) {
    for (table_id id = 0; id < TABLE_COUNT; id++)
        if (strcmp(table_specs[id].command, r->command) == 0 && written->tables[id].status.code != CVP_OK)
            return cvp_with_code(CVP_IO_ERROR, written->tables[id].status);
    run_file_set_own(&r->file, "finished", "yes");
    seal_command(&r->file, written);
    return run_file_save(&r->file);
}

/* Leaves in `run` what the folder holds afterwards. */
static cvp_status record_ending(run_record *r, cvp_status ending, stored_run *run) {
    CVP_TRY(stored_run_read(r->folder, STORED_WHOLE, run));
    CVP_TRY(ending.code == CVP_OK ? finish(r, run) : save_ending(&r->file, ending));
    run_file_free(&run->facts);
    return run_file_read(&run->facts, r->folder);
}

static cvp_status write_junit(const char *path, const stored_run *run, const run_verdict *own) {
    CVP_TRY(refuse_foreign_file(path, JUNIT_MARK));
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    put_junit(file.stream, run, own);
    return new_file_commit(&file);
}

static void show(const run_record *r, const stored_run *run, const run_verdict *own, const run_verdict *whole) {
    if (r->options->given[OPTION_MUST_PASS]) {
        char *page = verdict_page(run, whole);
        printf("\n%s", page);
        free(page);
        return;
    }
    if (whole->outcome > own->outcome && gravest_reason(whole) != REASON_SHARD) {
        char *headline = verdict_headline(whole);
        printf("With its other commands, the folder is %s\n", headline);
        free(headline);
    }
    if (gravest_reason(own) != REASON_UNFINISHED) /* its cause has been printed */
        announce(own);
}

/* Any failure here, like one before, leaves the command incomplete at best. */
static exit_code end_after_start(run_record *r, cvp_status ending) {
    exit_code broken = conclude(ending);
    if (broken == EXIT_WRONG_CALL && r->file.continues)
        return broken;
    stored_run run;
    cvp_status status = record_ending(r, ending, &run);
    const run_verdict own = judge_run(&run, (verdict_request){.command = r->command});
    const run_verdict whole = judge_run(&run, (verdict_request){.replaces_page = true});
    if (status.code == CVP_OK)
        status = verdict_page_write(&run, &whole);
    const char *junit = r->options->given[OPTION_JUNIT];
    const cvp_status exported = junit ? write_junit(junit, &run, &own) : cvp_ok();
    if (conclude(status.code != CVP_OK ? status : exported) != EXIT_WELL && broken == EXIT_WELL)
        broken = EXIT_INCOMPLETE;
    show(r, &run, &own, &whole);
    stored_run_free(&run);
    if (r->options->given[OPTION_MUST_PASS] && whole.outcome > RUN_INCOMPLETE) /* the folder's page was printed */
        return exit_code_of(&whole);
    return broken == EXIT_WELL || own.outcome > RUN_INCOMPLETE ? exit_code_of(&own) : broken;
}

exit_code run_record_end(run_record *r, cvp_status ending) {
    const exit_code code = r->has_started ? end_after_start(r, ending) : end_before_start(r, ending);
    run_file_free(&r->file);
    claim_free(&r->claim);
    free(r->folder);
    free(r->command_line);
    *r = (run_record){0};
    return code;
}
