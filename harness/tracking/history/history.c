#include "harness/tracking/history/history.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/paths.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/history/accepted.h"
#include "harness/tracking/history/cards.h"
#include "harness/tracking/history/history_tables.h"

void leave_out(history *h, const char *name, const char *reason) {
    h->left_out = grow(h->left_out, h->left_out_count, sizeof(left_out_run));
    h->left_out[h->left_out_count++] = (left_out_run){format_text("%s", name), format_text("%s", reason)};
}

/* A night has one run of each card at most. */
static bool begins_night(const history *h, const stored_run *run, int32_t previous) {
    if (h->run_count == 0 || run->started - h->runs[h->run_count - 1].started >= NIGHT_SECONDS)
        return true;
    return previous >= 0 && h->standings[previous].night == h->night_count - 1;
}

run_standing *history_append(history *h, stored_run run, int32_t card) {
    history_card *of = &h->cards[card];
    h->night_count += begins_night(h, &run, of->last_run);
    h->runs[h->run_count] = run;
    h->standings[h->run_count] = (run_standing){card, h->night_count - 1, of->run_count++, of->last_run, .reason = ""};
    of->last_run = h->run_count;
    of->later_run = NULL;
    return &h->standings[h->run_count++];
}

run_standing *history_append_broken(history *h, stored_run run, int32_t card) {
    run_standing *standing = history_append(h, run, card);
    standing->is_broken = true;
    standing->place--;
    h->cards[card].run_count--;
    return standing;
}

/* A link such as `latest` must not count its run twice. */
static bool is_alias(const char *path, const char *folder) {
    struct stat found;
    if (lstat(path, &found) != 0 || !S_ISLNK(found.st_mode))
        return false;
    char *target = realpath(path, NULL), *home = realpath(folder, NULL);
    const char *slash = target ? strrchr(target, '/') : NULL;
    const bool is_beside = slash && home && slash[1] != '.' && (size_t)(slash - target) == strlen(home) &&
                           strncmp(target, home, strlen(home)) == 0;
    free(target);
    free(home);
    return is_beside;
}

static bool has_facts(const char *folder) {
    char *facts = format_text("%s/run.csv", folder);
    const bool exists = access(facts, F_OK) == 0;
    free(facts);
    return exists;
}

typedef struct listing {
    history *history;
    const char *folder;
    const stored_run *newest;
    found_runs found;
    const char *last_unreadable; /* by name */
} listing;

static void add_found(listing *l, const char *path, const char *name) {
    stored_run run;
    const cvp_status status = stored_run_read(path, 0, &run);
    const bool is_newest = l->newest && is_same_file(path, l->newest->folder);
    l->found.ends_outside &= !is_newest;
    if (status.code == CVP_OK && (!l->newest || (!is_newest && stored_run_order(&run, l->newest) < 0))) {
        l->found.runs = grow(l->found.runs, l->found.count, sizeof(stored_run));
        l->found.runs[l->found.count++] = run;
        return;
    }
    if (status.code != CVP_OK)
        leave_out(l->history, name, status.message);
    if (status.code != CVP_OK && has_facts(path) && strverscmp(name, l->last_unreadable) > 0)
        l->last_unreadable = text_pool_keep(&l->history->texts, name);
    stored_run_free(&run);
}

static int oldest_first(const void *a, const void *b) {
    return stored_run_order(a, b);
}

static cvp_status list_runs(listing *l) {
    struct dirent **entries = NULL;
    const int32_t count = scandir(l->folder, &entries, NULL, NULL);
    if (count < 0)
        return cvp_with_code(CVP_BAD_ARGUMENT, io_failure("read the history", l->folder));
    l->found.ends_outside = l->newest != NULL;
    for (int32_t i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = format_text("%s/%s", l->folder, name);
        struct stat found;
        if (*name != '.' && (stat(path, &found) != 0 || S_ISDIR(found.st_mode)) && !is_alias(path, l->folder))
            add_found(l, path, name);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    if (l->found.runs)
        qsort(l->found.runs, (size_t)l->found.count, sizeof(stored_run), oldest_first);
    if (l->newest) {
        l->found.runs = grow(l->found.runs, l->found.count, sizeof(stored_run));
        CVP_TRY(stored_run_read(l->newest->folder, 0, &l->found.runs[l->found.count++]));
    }
    return cvp_ok();
}

/* A run that broke off before it named its card, or whose run.csv is unreadable, counts against the newest run. */
static void place_nameless_runs(history *h, const listing *l, bool ends_nameless) {
    if (h->run_count == 0)
        return;
    history_card *newest = &h->cards[h->standings[h->run_count - 1].card];
    for (history_card *card = h->cards; card < h->cards + h->card_count; card++) {
        if (*card->model || card->last_run >= 0)
            continue;
        const bool is_unusable = card->later_run && fnmatch(UNUSABLE_PREFIX "*", card->later_run, 0) == 0;
        newest->later_run = ends_nameless || is_unusable ? card->later_run : newest->later_run;
        card->later_run = NULL;
    }
    if (!l->newest && strverscmp(l->last_unreadable, h->runs[h->run_count - 1].name) > 0)
        newest->later_run = l->last_unreadable;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const left_out_run *)a)->name, ((const left_out_run *)b)->name);
}

cvp_status history_read(const char *folder, const stored_run *newest, history *h) {
    *h = (history){.own_card = -1};
    if (has_facts(folder))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is one run; a history is a folder of runs", folder);
    listing l = {h, folder, newest, .last_unreadable = ""};
    CVP_TRY(list_runs(&l));
    found_runs *found = &l.found;
    found->cards = assign_cards(h, found->runs, found->count);
    if (newest)
        h->own_card = found->cards[found->count - 1];
    const bool ends_nameless = found->count > 0 && !*device_of(&found->runs[found->count - 1]);
    h->runs = allocate(found->count, sizeof(stored_run));
    h->standings = allocate(found->count, sizeof(run_standing));
    read_tables(h, found);
    free(found->cards);
    free(found->runs);
    place_nameless_runs(h, &l, ends_nameless);
    if (h->left_out)
        qsort(h->left_out, (size_t)h->left_out_count, sizeof(left_out_run), by_name);
    h->accepting = apply_accepted(folder, h);
    sort_troubles(h->troubles, h->trouble_count);
    return h->accepting;
}

void history_free(history *h) {
    for (int32_t i = 0; i < h->run_count; i++)
        stored_run_free(&h->runs[i]);
    for (int64_t i = 0; i < h->series_count; i++)
        free(h->series[i].points);
    for (int32_t i = 0; i < h->left_out_count; i++) {
        free(h->left_out[i].name);
        free(h->left_out[i].reason);
    }
    free(h->runs);
    free(h->standings);
    free(h->cards);
    free(h->troubles);
    free(h->series);
    free(h->left_out);
    text_pool_free(&h->judged_ids);
    text_pool_free(&h->texts);
    *h = (history){0};
}
