#include "harness/cli/common/claim.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/formats/gzip.h"
#include "harness/report/figures/svg.h"
#include "harness/report/page.h"
#include "harness/results/machine.h"
#include "harness/results/verdict/page.h"

/* What goes with a command's tables. An entry is its own if that, or the file `proof` in it, has the mark. */
typedef struct companion {
    const char *command; /* NULL for any */
    const char *subfolder, *glob, *proof, *mark;
} companion;

enum { REPORT_COMPANION = 1 };

static const companion companions[] = {
    {NULL, "", VERDICT_FILE, "", VERDICT_MARK},
    [REPORT_COMPANION] = {NULL, "", "report", "/index.html", REPORT_MARK},
    {"check", "faults/", "[0-9]*-*", "/fault.txt", "found in: "},
    {"sweep", "", "@(time-by-*|shapes-by-*|tunables|winners|legacy|roofline).svg", "", SVG_MARK},
};

/* The names of the command's tables that are in the folder. */
static text_pool find_tables(const char *folder, const char *command) {
    static const char *const endings[] = {".csv", ".csv" GZIP_ENDING};
    text_pool names = {0};
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        for (int32_t i = 0; i < CVP_COUNT(endings) && strcmp(table_specs[id].command, command) == 0; i++) {
            char *name = format_text("%s%s", table_specs[id].name, endings[i]);
            if (folder_has(folder, name))
                text_pool_number(&names, name);
            free(name);
        }
    }
    return names;
}

static void find_companions(const char *folder, const companion *kind, text_pool *names) {
    char *parent = format_text("%s/%s", folder, kind->subfolder);
    DIR *listing = opendir(parent);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char *name = format_text("%s%s", kind->subfolder, entry->d_name);
        char *proof = format_text("%s/%s%s", folder, name, kind->proof);
        if (fnmatch(kind->glob, entry->d_name, FNM_EXTMATCH) == 0 && file_has_mark(proof, kind->mark))
            text_pool_number(names, name);
        free(proof);
        free(name);
    }
    if (listing)
        closedir(listing);
    free(parent);
}

/* Writing through it would change another run, of which this folder may be a copy made of links. */
static cvp_status refuse_link(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    struct stat found;
    const bool is_link = lstat(path, &found) == 0 && S_ISLNK(found.st_mode);
    const cvp_status status = is_link ? foreign_file_failure(path) : cvp_ok();
    free(path);
    return status;
}

static cvp_status read_facts(claim *c) {
    CVP_TRY(refuse_link(c->aside.folder, "run.csv"));
    CVP_TRY(refuse_link(c->aside.folder, VERDICT_FILE));
    if (!folder_has(c->aside.folder, "run.csv"))
        return cvp_ok();
    const cvp_status status = run_file_read(&c->facts, c->aside.folder);
    if (status.code != CVP_OK)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s; choose another --out", status.message);
    const bool is_own = *run_file_value(&c->facts, "format") && run_file_has_commands(&c->facts);
    return is_own ? cvp_ok() : foreign_file_failure(c->facts.path);
}

static cvp_status refuse_foreign_files(const claim *c, const text_pool *tables, bool has_run_before) {
    const bool is_foreign = tables->count > 0 && !has_run_before;
    char *path = format_text("%s/%s", c->aside.folder, is_foreign ? tables->texts[0] : VERDICT_FILE);
    const cvp_status status = is_foreign ? foreign_file_failure(path) : refuse_foreign_file(path, VERDICT_MARK);
    free(path);
    return status;
}

/* So that what is set aside is a run, which every command opens. */
static cvp_status save_own_facts(const claim *c) {
    run_file own = run_file_new(c->aside.place, c->aside.label);
    run_file_copy_keys(&own, &c->facts, OWN_KEYS);
    const cvp_status status = run_file_save(&own);
    run_file_free(&own);
    return status;
}

static cvp_status mark_unfinished(claim *c, const char *command_line) {
    run_file fresh = run_file_new(c->aside.folder, c->aside.label);
    run_file_copy_keys(&fresh, &c->facts, OTHERS_KEYS);
    run_file_begin(&fresh, command_line);
    run_file_free(&c->facts);
    c->facts = fresh;
    return run_file_save(&c->facts);
}

/* At any moment, the folder is either as it was or no pass. */
static cvp_status set_results_aside(claim *c, text_pool *names, const char *command_line) {
    for (const companion *kind = companions; kind < companions + CVP_COUNT(companions); kind++)
        if (!kind->command || strcmp(kind->command, c->aside.label) == 0)
            find_companions(c->aside.folder, kind, names);
    c->was_sealed = has_word(run_file_value(&c->facts, "tables"), c->aside.label);
    CVP_TRY(set_aside_open(&c->aside));
    c->backup = format_text("%s/.whole-run.csv", c->aside.place);
    CVP_TRY(copy_file(c->facts.path, c->backup));
    CVP_TRY(save_own_facts(c));
    for (int64_t i = names->count - 1; i >= 0; i--) /* the page and the report first */
        CVP_TRY(set_aside_move(&c->aside, names->texts[i]));
    return mark_unfinished(c, command_line);
}

cvp_status claim_set_aside(claim *c, const char *command_line) {
    text_pool names = find_tables(c->aside.folder, c->aside.label);
    const cvp_status status = set_results_aside(c, &names, command_line);
    text_pool_free(&names);
    if (status.code != CVP_OK)
        claim_undo(c);
    return status;
}

static cvp_status make_room(claim *c, const text_pool *tables, const char *command_line, resumption resumes) {
    const char *command = c->aside.label;
    const bool has_run_before = *run_file_value_of(&c->facts, command, "started");
    CVP_TRY(refuse_foreign_files(c, tables, has_run_before));
    if (!has_run_before)
        return cvp_ok();
    const bool is_unfinished = strcmp(run_file_value_of(&c->facts, command, "finished"), "no") == 0;
    const bool is_wanted = resumes >= (is_unfinished ? RESUMES_UNFINISHED : RESUMES_FINISHED_TOO);
    c->has_left_results = is_wanted && tables->count == 1 && !strstr(tables->texts[0], GZIP_ENDING);
    if (c->has_left_results || (is_unfinished && tables->count == 0))
        return cvp_ok();
    return claim_set_aside(c, command_line);
}

cvp_status claim_folder(claim *c, const char *folder, const char *command, const char *command_line,
                        resumption resumes) {
    *c = (claim){.aside = {.folder = folder, .label = command}};
    CVP_TRY(folder_lock(folder, FOLDER_WRITE, &c->lock));
    CVP_TRY(read_facts(c));
    text_pool tables = find_tables(folder, command);
    const cvp_status status = make_room(c, &tables, command_line, resumes);
    text_pool_free(&tables);
    return status;
}

cvp_status claim_withdraw_report(claim *c) {
    text_pool names = {0};
    if (c->facts.count > 0)
        find_companions(c->aside.folder, &companions[REPORT_COMPANION], &names);
    const cvp_status status = names.count > 0 ? set_aside_move(&c->aside, names.texts[0]) : cvp_ok();
    text_pool_free(&names);
    return status;
}

bool claim_admit_failure(claim *c, const char *command_line) {
    /* Another build's run would have refused the command, so its failure could never be made good. */
    const bool is_of_this_build = strcmp(run_file_value(&c->facts, "commit"), build_commit()) == 0;
    if (!is_of_this_build || *run_file_value_of(&c->facts, c->aside.label, "started"))
        return c->backup != NULL;
    claim_withdraw_report(c);
    return mark_unfinished(c, command_line).code == CVP_OK;
}

static bool has_other_commands(const claim *c) {
    int64_t commands = 0;
    for (int64_t i = 0; i < c->facts.count; i++)
        commands += is_per_command(c->facts.entries[i].key, "started");
    return commands > 1;
}

void claim_confirm(claim *c) {
    /* The page that was set aside spoke of those too. Release 1.0's never did. */
    if (c->backup && unlink(c->backup) == 0 && c->was_sealed && has_other_commands(c))
        verdict_page_renew(c->aside.place);
    free(c->backup);
    c->backup = NULL;
    set_aside_close(&c->aside);
}

void claim_undo(claim *c) {
    if (c->backup) {
        rename(c->backup, c->facts.path);
        char *own_facts = format_text("%s/run.csv", c->aside.place);
        unlink(own_facts);
        free(own_facts);
    }
    set_aside_undo(&c->aside);
    claim_confirm(c);
}

void claim_free(claim *c) {
    run_file_free(&c->facts);
    folder_unlock(c->lock);
    *c = (claim){0};
}
