#include "harness/tracking/history/cards.h"

#include "harness/results/rerun.h"
#include "harness/results/stored_names.h"

const char *uuid_of(const stored_run *run) {
    const char *uuid = run_file_value(&run->facts, "uuid");
    return strchr(uuid, ';') ? "" : uuid;
}

bool is_stray_shard(const stored_run *run) {
    return !run->is_finished && *run_file_value(&run->facts, "shard");
}

static bool is_fleet_of(const stored_run *run, const stored_run *shard_run) {
    const bool is_merged = *run_file_value(&run->facts, "check.merged") || *run_file_value(&run->facts, "bench.merged");
    return is_merged && strcmp(device_of(run), device_of(shard_run)) == 0;
}

/* The next merged run of the shard's model, or else the last; without any, the shard. */
static const stored_run *fleet_of(const stored_run *runs, int32_t count, const stored_run *shard_run) {
    const stored_run *found = shard_run;
    for (const stored_run *run = runs; run < runs + count && found <= shard_run; run++)
        if (is_fleet_of(run, shard_run))
            found = run;
    return found;
}

/* Shallow copies, in which a stray shard has the facts of its fleet; free the array alone. */
static stored_run *with_fleets(const stored_run *runs, int32_t count) {
    stored_run *copies = allocate(count, sizeof(stored_run));
    for (int32_t run = 0; run < count; run++) {
        copies[run] = runs[run];
        if (is_stray_shard(&runs[run]))
            copies[run].facts = fleet_of(runs, count, &runs[run])->facts;
    }
    return copies;
}

/* Such as "node3, device 2"; empty if the run does not tell. */
static short_text seat_of(const stored_run *run) {
    short_text seat = {""};
    for (table_id id = 0; id < TABLE_COUNT && !*seat.text; id++) {
        const char *host = run_file_value_of(&run->facts, table_specs[id].command, "host");
        recorded_call call = rerun_read(&run->facts, table_specs[id].command);
        const char *device = rerun_option(&call, "--device");
        append_text(seat.text, sizeof seat.text, "%s", host);
        if (device && strcmp(device, "0") != 0)
            append_text(seat.text, sizeof seat.text, "%sdevice %s", *host ? ", " : "", device);
        rerun_free(&call);
    }
    return seat;
}

/* All runs without a card count as one machine's. Free it. */
static char *identity_of(const stored_run *run) {
    if (!*device_of(run))
        return format_text("%s", "");
    return stored_row_key(device_of(run), uuid_of(run), *uuid_of(run) ? "" : seat_of(run).text);
}

typedef struct assignment {
    const stored_run *runs;
    int64_t *identities;  /* of each run */
    int32_t *final_runs;  /* of each identity */
    int32_t *latest_runs; /* of each card, so far */
} assignment;

/* The card whose record a run of an unknown card carries on, or -1. One in the same seat is preferred. */
static int32_t forerunner_of(const assignment *a, int32_t card_count, int32_t run) {
    const stored_run *heir = &a->runs[run];
    const short_text seat = seat_of(heir);
    int32_t found = -1;
    for (int32_t card = 0; card < card_count; card++) {
        const int32_t latest = a->latest_runs[card];
        const stored_run *old = &a->runs[latest];
        if (a->final_runs[a->identities[latest]] != latest || strcmp(device_of(old), device_of(heir)) != 0)
            continue;
        const bool is_other_night = heir->started - old->started >= NIGHT_SECONDS;
        if (strcmp(seat_of(old).text, seat.text) == 0 && (is_other_night || !*uuid_of(old)))
            return card;
        if (is_other_night && (found < 0 || latest > a->latest_runs[found]))
            found = card;
    }
    return found;
}

/* The model is enough where the history has one card of it. */
static const char *name_card(history *h, const stored_run *run, bool has_siblings) {
    const char *model = *device_of(run) ? device_of(run) : run_file_value(&run->facts, "cpu");
    if (!has_siblings)
        return text_pool_keep(&h->texts, *model ? model : "an unnamed machine");
    const short_text seat = seat_of(run);
    const char *const parts[] = {uuid_of(run), seat.text, *uuid_of(run) ? run_file_value(&run->facts, "bus_id") : ""};
    short_text marks = {""};
    for (int32_t i = 0; i < CVP_COUNT(parts); i++)
        if (*parts[i])
            append_text(marks.text, sizeof marks.text, "%s%s", *marks.text ? ", " : "", parts[i]);
    char *name = format_text(*marks.text ? "%s (%s)" : "%s%s", model, marks.text);
    const char *kept = text_pool_keep(&h->texts, name);
    free(name);
    return kept;
}

static void describe_cards(history *h, const assignment *a) {
    text_pool models = {0};
    int32_t *members = allocate(h->card_count, sizeof(int32_t));
    for (int32_t card = 0; card < h->card_count; card++)
        members[text_pool_number(&models, device_of(&a->runs[a->latest_runs[card]]))]++;
    h->cards = allocate(h->card_count, sizeof(history_card));
    for (int32_t card = 0; card < h->card_count; card++) {
        const stored_run *run = &a->runs[a->latest_runs[card]];
        const bool has_siblings = members[text_pool_find(&models, device_of(run))] > 1;
        h->cards[card] = (history_card){.name = name_card(h, run, has_siblings),
                                        .model = text_pool_keep(&h->texts, device_of(run)),
                                        .last_run = -1};
    }
    free(members);
    text_pool_free(&models);
}

int32_t *assign_cards(history *h, const stored_run *runs, int32_t count) {
    stored_run *seated = with_fleets(runs, count);
    const assignment a = {seated, allocate(count, sizeof(int64_t)), allocate(count, sizeof(int32_t)),
                          allocate(count, sizeof(int32_t))};
    text_pool identities = {0};
    for (int32_t run = 0; run < count; run++) {
        char *identity = identity_of(&seated[run]);
        a.identities[run] = text_pool_number(&identities, identity);
        a.final_runs[a.identities[run]] = run;
        free(identity);
    }
    int32_t *cards = allocate(count, sizeof(int32_t)), *of_identity = allocate(count, sizeof(int32_t));
    for (int32_t run = 0, known = 0; run < count; run++) {
        if (a.identities[run] == known) {
            const int32_t forerunner = forerunner_of(&a, h->card_count, run);
            of_identity[known++] = forerunner >= 0 ? forerunner : h->card_count++;
        }
        cards[run] = of_identity[a.identities[run]];
        a.latest_runs[cards[run]] = run;
    }
    describe_cards(h, &a);
    text_pool_free(&identities);
    free(of_identity);
    free(a.latest_runs);
    free(a.final_runs);
    free(a.identities);
    free(seated);
    return cards;
}

int32_t nights_missed(const history *h, const history_card *card) {
    return h->night_count - 1 - (card->last_run < 0 ? -1 : h->standings[card->last_run].night);
}
