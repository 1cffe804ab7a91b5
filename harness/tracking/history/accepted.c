#include "harness/tracking/history/accepted.h"

#include <fnmatch.h>
#include <math.h>
#include <unistd.h>

#include "harness/results/run_values.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/history/cards.h"
#include "harness/tracking/history/id_filter.h"

static const double DAY_SECONDS = 86400;

/* A misspelt column would silently widen every row. */
static cvp_status check_columns(const csv_table *table) {
    static const char *const known[] = {"case", "until", "reason", "card"};
    for (int32_t col = 0; col < table->cols; col++) {
        const char *name = cvp_csv_at(table, -1, col);
        bool is_known = !*name || *name == '#';
        for (int32_t i = 0; i < CVP_COUNT(known); i++)
            is_known |= cvp_same_word(known[i], name);
        if (!is_known)
            return cvp_fail(CVP_BAD_ARGUMENT, "unknown column '%s'; start a column of your own with #", name);
    }
    return cvp_ok();
}

static bool is_on_card(const history *h, const trouble *t, const char *glob) {
    return !*glob || fnmatch(glob, h->cards[t->card].name, 0) == 0 ||
           fnmatch(glob, uuid_of(&h->runs[t->last_run]), 0) == 0;
}

/* A fault of the newest run fails that run, and only a waiver changes a run's verdict. */
static cvp_status apply_row(const csv_table *table, int64_t row, history *h) {
    const char *cases = csv_text(table, row, "case"), *until = csv_text(table, row, "until");
    const char *reason = csv_text(table, row, "reason"), *card = csv_text(table, row, "card");
    if (!*cases || !*reason)
        return cvp_fail(CVP_BAD_ARGUMENT, "a row needs a case and a reason");
    const double end = iso_seconds(until) + (strchr(until, ':') ? 1 : DAY_SECONDS);
    if (isnan(end))
        return cvp_fail(CVP_BAD_ARGUMENT, "until is '%.40s'; write it like 2026-01-31", until);
    id_filter chosen = id_filter_of(&cases, 1);
    for (int64_t i = 0; i < h->trouble_count; i++) {
        trouble *t = &h->troubles[i];
        if (is_standing(t->state) && !t->is_live && h->runs[t->last_run].started < end && is_on_card(h, t, card) &&
            id_filter_accepts(&chosen, t->id)) {
            t->state = TROUBLE_ACCEPTED;
            t->excuse = text_pool_keep(&h->texts, reason);
        }
    }
    id_filter_free(&chosen);
    return cvp_ok();
}

cvp_status apply_accepted(const char *folder, history *h) {
    char *path = format_text("%s/" ACCEPTED_FILE, folder);
    cvp_status status = cvp_ok();
    if (access(path, F_OK) == 0) {
        csv_table table;
        status = csv_read_columns(path, (const char *const[]){"case", "until", "reason", NULL}, &table);
        if (status.code == CVP_OK)
            status = cvp_csv_blame(&table, -1, check_columns(&table));
        for (int64_t row = 0; status.code == CVP_OK && row < table.rows; row++)
            status = cvp_csv_blame(&table, row, apply_row(&table, row, h));
        csv_free_table(&table);
    }
    free(path);
    return status.code == CVP_OK ? status : cvp_with_code(CVP_BAD_ARGUMENT, status);
}
