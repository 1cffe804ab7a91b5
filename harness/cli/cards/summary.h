/* How a command went on each card, and on all together. */
#ifndef HARNESS_CLI_CARDS_SUMMARY_H
#define HARNESS_CLI_CARDS_SUMMARY_H

#include "harness/cli/cards/children.h"
#include "harness/cli/cards/find.h"

/* There is a child for each card. Returns the worst card's exit code. */
exit_code summarise_cards(const char *folder, const char *command_name, const card_list *cards, const child *children);

#endif
