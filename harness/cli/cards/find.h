/* Which cards --device names, and who they are. */
#ifndef HARNESS_CLI_CARDS_FIND_H
#define HARNESS_CLI_CARDS_FIND_H

#include "core/base/platform.h"
#include "harness/base/text.h"
#include "harness/cli/common/options.h"

typedef struct found_card {
    int32_t device;
    cvp_status opening; /* unless it is CVP_OK, nothing is known of the card */
    cvp_device_info info;
    short_text name; /* of its folder */
} found_card;

typedef struct card_list {
    found_card *items;
    int32_t count;
    int32_t jobs; /* that a check would have on one card alone */
} card_list;

/* Opens each card in a worker, since one may crash or hang whoever does. Free the items whatever this returns. */
cvp_status find_cards(const options *o, card_list *list);

#endif
