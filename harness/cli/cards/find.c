#include "harness/cli/cards/find.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/cli/common/session.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/workers/interrupt.h"
#include "harness/engine/workers/series.h"

/* Only a card that opens tells how many there are. */
enum { MOST_TRIED_BLINDLY = 8 };

/* A plug-in's UUID may be any text, or the same for two devices. */
static short_text folder_name(const card_list *earlier, const found_card *card) {
    const cvp_device_info *info = &card->info;
    short_text name = {""};
    append_text(name.text, sizeof name.text, "%s%s%s", info->uuid, *info->bus_id ? "_" : "", info->bus_id);
    for (char *c = name.text; *c; c++)
        if (!isalnum((uint8_t)*c) && (c == name.text || !strchr("-.", *c)))
            *c = *c == ':' ? '-' : '_';
    bool is_taken = !*name.text;
    for (const found_card *other = earlier->items; other < card; other++)
        is_taken |= strcmp(other->name.text, name.text) == 0;
    if (is_taken)
        append_text(name.text, sizeof name.text, "%sdevice-%d", *name.text ? "_" : "", card->device);
    return name;
}

static cvp_status add_device(void *context, const char *item) {
    card_list *list = context;
    double device = 0;
    CVP_TRY(option_parse_number(OPTION_DEVICE, item, &device));
    for (int32_t i = 0; i < list->count; i++)
        if (list->items[i].device == (int32_t)device)
            return cvp_fail(CVP_BAD_ARGUMENT, "--device names %s twice", item);
    list->items = grow(list->items, list->count, sizeof(found_card));
    list->items[list->count++] = (found_card){.device = (int32_t)device};
    return cvp_ok();
}

/* Fails only for what is not the card's doing. */
static cvp_status open_card(const card_list *list, found_card *card, run_plan *plan) {
    supervisor runner;
    plan->device = card->device;
    card->opening = supervisor_start(&runner, plan);
    supervisor_stop(&runner);
    CVP_TRY(interruption());
    if (card->opening.code == CVP_BAD_ARGUMENT)
        return card->opening;
    if (card->opening.code == CVP_OK && !runner.setting.backends[0].on_device)
        return cvp_fail(CVP_BAD_ARGUMENT, "--device names several cards, and %s runs on the host",
                        runner.setting.backends[0].name);
    if (card->opening.code != CVP_OK)
        return cvp_ok();
    card->info = runner.setting.device;
    card->name = folder_name(list, card);
    return cvp_ok();
}

static cvp_status open_all(card_list *list, run_plan *plan) {
    int32_t known = 0;
    while (list->count < (known > 0 ? known : MOST_TRIED_BLINDLY)) {
        list->items = grow(list->items, list->count, sizeof(found_card));
        found_card *card = &list->items[list->count];
        *card = (found_card){.device = list->count++};
        CVP_TRY(open_card(list, card, plan));
        known = (int32_t)cvp_max(known, card->info.device_count);
    }
    if (known == 0)
        list->count = 1;
    return cvp_ok();
}

cvp_status find_cards(const options *o, card_list *list) {
    *list = (card_list){0};
    const char *wanted = o->given[OPTION_DEVICE];
    const bool wants_all = strcmp(wanted, ALL_DEVICES) == 0;
    if (!wants_all)
        CVP_TRY(for_each_item(wanted, add_device, list));
    options for_one = *o;
    for_one.given[OPTION_DEVICE] = for_one.given[OPTION_SECONDS] = NULL;
    run_plan plan;
    CVP_TRY(session_plan(&for_one, &(session_kind){.variants = AUTO_VARIANT}, &plan));
    list->jobs = series_jobs(&plan, 0);
    if (wants_all)
        return open_all(list, &plan);
    for (int32_t i = 0; i < list->count; i++)
        CVP_TRY(open_card(list, &list->items[i], &plan));
    return cvp_ok();
}
