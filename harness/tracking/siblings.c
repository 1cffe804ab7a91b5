#include "harness/tracking/siblings.h"

#include <math.h>

#include "harness/base/median.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/comparison.h"
#include "harness/tracking/history/cards.h"

/* A series' level is the median of its last times, so that one odd night names no card. */
enum { LEVEL_RUNS = 3 };

typedef struct sibling_levels {
    double *values, usual;
    int32_t count;
} sibling_levels;

typedef struct card_members {
    shift_member *items;
    int64_t count;
} card_members;

static bool is_current(const history *h, const history_series *s) {
    const history_card *card = &h->cards[s->card];
    const int32_t runs_missed = card->run_count - 1 - h->standings[s->points[s->count - 1].run].place;
    return runs_missed + nights_missed(h, card) < LEVEL_RUNS;
}

static double level_of(const history_series *s) {
    double values[LEVEL_RUNS];
    const int32_t count = (int32_t)cvp_min(s->count, LEVEL_RUNS);
    for (int32_t i = 0; i < count; i++)
        values[i] = log(s->points[s->count - 1 - i].ns);
    return median_of(values, count).value;
}

static int64_t key_number(text_pool *keys, const history *h, const history_series *s) {
    char *key = stored_row_key(s->id, s->backend, s->variant);
    const int64_t number = row_key_number(keys, key, h->cards[s->card].model, "");
    free(key);
    return number;
}

/* Each current series against the lower median of its model's cards, which of two is the faster. */
static card_members *gather_members(const history *h) {
    text_pool keys = {0};
    sibling_levels *levels = allocate(h->series_count, sizeof(sibling_levels));
    for (int64_t i = 0; i < h->series_count; i++) {
        if (!is_current(h, &h->series[i]))
            continue;
        sibling_levels *of = &levels[key_number(&keys, h, &h->series[i])];
        of->values = grow(of->values, of->count, sizeof(double));
        of->values[of->count++] = level_of(&h->series[i]);
    }
    for (int64_t key = 0; key < keys.count; key++) {
        sort_ascending(levels[key].values, levels[key].count);
        levels[key].usual = levels[key].values[(levels[key].count - 1) / 2];
        free(levels[key].values);
    }
    card_members *members = allocate(h->card_count, sizeof(card_members));
    for (int64_t i = 0; i < h->series_count; i++) {
        const history_series *s = &h->series[i];
        const sibling_levels *of = is_current(h, s) ? &levels[key_number(&keys, h, s)] : NULL;
        if (!of || of->count < 2)
            continue;
        card_members *own = &members[s->card];
        own->items = grow(own->items, own->count, sizeof(shift_member));
        own->items[own->count++] =
            (shift_member){s->id, s->backend, level_of(s) - of->usual, M_SQRT2 * DEFAULT_NOISE, -1};
    }
    free(levels);
    text_pool_free(&keys);
    return members;
}

short_text *compare_siblings(const history *h) {
    short_text *texts = allocate(h->card_count, sizeof(short_text));
    card_members *members = gather_members(h);
    for (int32_t card = 0; card < h->card_count; card++) {
        shift_list found =
            find_shifts((shift_request){members[card].items, members[card].count, .noise = DEFAULT_NOISE});
        for (int64_t i = 0; i < found.count && !*texts[card].text; i++)
            if (found.items[i].ratio > 1)
                append_text(texts[card].text, sizeof texts->text, "%s than on the other cards of its model",
                            shift_text(&found.items[i]).text);
        shift_list_free(&found);
        free(members[card].items);
    }
    free(members);
    return texts;
}
