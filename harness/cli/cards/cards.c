#include "harness/cli/cards/cards.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/cli/cards/summary.h"
#include "harness/report/export/export.h"
#include "harness/results/run_file.h"
#include "harness/tracking/history/history.h"

typedef struct outing {
    const options *options;
    card_list cards;
    char *folder;
    DIR *lock;
    child *children;
    bool resumes;
} outing;

/* Each process would get another part of it. */
static cvp_status refuse_pipe(void *unused, const char *path) {
    (void)unused;
    struct stat found;
    if (stat(path, &found) == 0 && S_ISFIFO(found.st_mode))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is a pipe, which several cards cannot all read; save it as a file",
                        path);
    return cvp_ok();
}

static cvp_status check_call(const options *o) {
    for (option_id id = 0; id < OPTION_COUNT; id++)
        CVP_TRY(for_each_item(option_text(o, id, ""), refuse_pipe, NULL));
    for (int32_t i = 0; i < o->word_count; i++)
        CVP_TRY(refuse_pipe(NULL, strchr(o->words[i], '=') ? strchr(o->words[i], '=') + 1 : ""));
    if (has_word("huge all", option_text(o, OPTION_LEVEL, "none")))
        return cvp_fail(CVP_BAD_ARGUMENT, "a huge case may take most of the host's memory, so give one --device");
    if (o->given[OPTION_OUT] && folder_has(o->given[OPTION_OUT], "run.csv"))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is one run, and several cards need a folder for a run each",
                        o->given[OPTION_OUT]);
    return cvp_ok();
}

/* An interruption may have found some cards finished, and those are not to start again. */
static bool has_unfinished_check(const outing *t) {
    bool is_unfinished = false;
    for (int32_t i = 0; i < t->cards.count; i++) {
        char *path = format_text("%s/%s", t->folder, t->cards.items[i].name.text);
        run_file facts;
        if (run_file_read(&facts, path).code == CVP_OK && t->cards.items[i].opening.code == CVP_OK)
            is_unfinished |= strcmp(run_file_value(&facts, "check.finished"), "no") == 0;
        run_file_free(&facts);
        free(path);
    }
    return is_unfinished;
}

/* junit.xml becomes junit-CARD.xml; free it. */
static char *junit_path(const char *path, const found_card *card) {
    const char *dot = strrchr(basename(path), '.'), *ending = dot ? dot : "";
    return format_text("%.*s-%s%s", (int32_t)(strlen(path) - strlen(ending)), path, card->name.text, ending);
}

static cvp_status start_card(const outing *t, const found_card *card, child *process) {
    const options *o = t->options;
    const bool shares_cores = o->command->takes & TAKES(OPTION_JOBS) && !o->given[OPTION_JOBS];
    char *own[OPTION_COUNT] = {
        [OPTION_DEVICE] = format_text("%d", card->device),
        [OPTION_JOBS] = shares_cores ? format_text("%d", (int32_t)cvp_max(t->cards.jobs / t->cards.count, 1)) : NULL,
        [OPTION_JUNIT] = o->given[OPTION_JUNIT] ? junit_path(o->given[OPTION_JUNIT], card) : NULL,
        [OPTION_OUT] = format_text("%s/%s", t->folder, card->name.text)};
    int32_t count = 0;
    const char **words = arguments_without(o, TAKES(OPTION_DEVICE) | TAKES(OPTION_JUNIT) | TAKES(OPTION_OUT), &count);
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        if (!own[id])
            continue;
        words[count++] = option_name(id);
        words[count++] = own[id];
    }
    if (t->resumes && !o->given[OPTION_KEEP_FINISHED])
        words[count] = option_name(OPTION_KEEP_FINISHED);
    const cvp_status status = child_start(process, card->device, words);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        free(own[id]);
    free((void *)words);
    return status;
}

/* A card that cannot be opened leaves an unfinished run, so that the folder is no pass to its readers until that
 * command has run on it. */
static cvp_status mark_card(const outing *t, const found_card *card) {
    char *folder = format_text("%s/" UNUSABLE_PREFIX "%d-%s", t->folder, card->device, t->options->command->name);
    run_file mark = run_file_new(folder, t->options->command->name);
    cvp_status status = cvp_ok();
    if (card->opening.code == CVP_OK) {
        unlink(mark.path);
        rmdir(folder);
    } else if ((status = make_folder(folder)).code == CVP_OK) {
        char *line = shell_line((const char *const *)t->options->argv, t->options->argc);
        run_file_begin(&mark, line);
        run_file_set_own(&mark, "ending", "%s", card->opening.message);
        status = run_file_save(&mark);
        free(line);
    }
    run_file_free(&mark);
    free(folder);
    return status;
}

static cvp_status run_cards(outing *t) {
    const options *o = t->options;
    CVP_TRY(open_out_folder(o, &t->folder));
    CVP_TRY(folder_lock(t->folder, FOLDER_WRITE, &t->lock));
    t->resumes = o->given[OPTION_MUST_PASS] && has_unfinished_check(t);
    t->children = allocate(t->cards.count, sizeof(child));
    /* Threads that spin for one card would take the cores from the others. */
    setenv("OMP_WAIT_POLICY", "passive", 0);
    for (int32_t i = 0; i < t->cards.count; i++) {
        found_card *card = &t->cards.items[i];
        if (card->opening.code == CVP_OK)
            card->opening = start_card(t, card, &t->children[i]);
    }
    children_await(t->children, t->cards.count);
    for (int32_t i = 0; i < t->cards.count; i++)
        CVP_TRY(mark_card(t, &t->cards.items[i]));
    return cvp_ok();
}

static bool has_usable_card(const card_list *cards) {
    bool has = false;
    for (int32_t i = 0; i < cards->count; i++)
        has |= cards->items[i].opening.code == CVP_OK;
    return has;
}

static cvp_status conduct(outing *t) {
    const options *o = t->options;
    CVP_TRY(check_call(o));
    CVP_TRY(find_cards(o, &t->cards));
    const char *junit = o->given[OPTION_JUNIT];
    if (junit && file_has_mark(junit, JUNIT_MARK)) /* of one card, and it must not pass for theirs */
        unlink(junit);
    if (has_usable_card(&t->cards))
        return run_cards(t);
    if (o->given[OPTION_OUT] && folder_has(o->given[OPTION_OUT], "."))
        CVP_TRY(run_cards(t));
    return t->cards.items[0].opening;
}

exit_code run_on_cards(const options *o) {
    outing t = {.options = o};
    exit_code code = conclude(conduct(&t));
    if (t.children && has_usable_card(&t.cards)) {
        const exit_code worst = summarise_cards(t.folder, o->command->name, &t.cards, t.children);
        code = worst == EXIT_WELL ? code : worst;
    }
    folder_unlock(t.lock);
    free(t.children);
    free(t.folder);
    free(t.cards.items);
    return code;
}
