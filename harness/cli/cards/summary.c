#include "harness/cli/cards/summary.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "harness/base/memory.h"
#include "harness/cli/common/display.h"
#include "harness/tracking/siblings.h"

/* Worst first. */
static const struct {
    exit_code code;
    const char *word;
} endings[] = {
    {EXIT_FAULT, "FAILED"}, {EXIT_WRONG_CALL, "WRONG CALL"}, {EXIT_INCOMPLETE, "INCOMPLETE"}, {EXIT_WELL, "PASSED"}};

static short_text card_title(const found_card *card) {
    const cvp_device_info *info = &card->info;
    short_text title = {""};
    append_text(title.text, sizeof title.text, "device %d%s%s%s%s", card->device, *info->uuid ? ", " : "", info->uuid,
                *info->bus_id ? " at " : "", info->bus_id);
    return title;
}

static exit_code print_mishap(const found_card *card, int32_t ending) {
    const bool has_exited = WIFEXITED(ending), is_refusal = has_exited && WEXITSTATUS(ending) == EXIT_WRONG_CALL;
    print_line(stdout, "%s: %s: its process ended with %s %d", card_title(card).text,
               is_refusal ? "WRONG CALL" : "INCOMPLETE", has_exited ? "exit code" : "signal",
               has_exited ? WEXITSTATUS(ending) : WTERMSIG(ending));
    return is_refusal ? EXIT_WRONG_CALL : EXIT_INCOMPLETE;
}

/* The folder may hold an earlier run, so its verdict counts only if the process bears it out. */
static exit_code print_card(const char *folder, const char *command_name, const found_card *card, int32_t ending) {
    if (card->opening.code != CVP_OK) {
        print_line(stdout, "%s: INCOMPLETE: %s", card_title(card).text, card->opening.message);
        return EXIT_INCOMPLETE;
    }
    char *path = format_text("%s/%s", folder, card->name.text);
    stored_run run;
    const bool is_read = stored_run_read(path, STORED_WHOLE, &run).code == CVP_OK;
    const run_verdict judged = is_read ? judge_run(&run, (verdict_request){.command = command_name}) : (run_verdict){0};
    stored_run_free(&run);
    free(path);
    const exit_code code = exit_code_of(&judged);
    const bool is_borne_out = WIFEXITED(ending) ? WEXITSTATUS(ending) == (int32_t)code : code == EXIT_FAULT;
    if (!is_read || !is_borne_out)
        return print_mishap(card, ending);
    char *headline = verdict_headline(&judged);
    print_line(stdout, "%s: %s", card_title(card).text, headline);
    free(headline);
    return code;
}

/* The folder is a history of one night. */
static void name_slow_cards(const char *folder, const card_list *cards) {
    history h;
    short_text *slowness = history_read(folder, NULL, &h).code == CVP_OK ? compare_siblings(&h) : NULL;
    for (const found_card *card = cards->items; slowness && card < cards->items + cards->count; card++)
        for (int32_t run = 0; run < h.run_count; run++)
            if (strcmp(h.runs[run].name, card->name.text) == 0 && *slowness[h.standings[run].card].text)
                print_line(stdout, "%s is slow: %s", card_title(card).text, slowness[h.standings[run].card].text);
    free(slowness);
    history_free(&h);
}

exit_code summarise_cards(const char *folder, const char *command_name, const card_list *cards, const child *children) {
    int32_t counts[EXIT_INCOMPLETE + 1] = {0};
    putchar('\n');
    for (int32_t i = 0; i < cards->count; i++)
        counts[print_card(folder, command_name, &cards->items[i], children[i].ending)]++;
    if (table_of_command(command_name) == TABLE_BENCH)
        name_slow_cards(folder, cards);
    int32_t worst = 0;
    while (counts[endings[worst].code] == 0)
        worst++;
    print_line(stdout, "%s on %d of %d cards; their runs are in %s", endings[worst].word, counts[endings[worst].code],
               cards->count, folder);
    return endings[worst].code;
}
