#include "harness/results/rerun.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/compiled/build.h"
#include "harness/results/stored_names.h"

/* Undoes shell_line. */
static char *split_words(const char *line) {
    char *words = allocate((int64_t)strlen(line) + 2, 1), *end = words;
    for (bool quoted = false; *line; line++) {
        if (*line == '\'')
            quoted = !quoted;
        else if (!quoted && *line == '\\' && line[1])
            *end++ = *++line;
        else if (quoted || *line != ' ')
            *end++ = *line;
        else if (end > words && end[-1])
            end++;
    }
    return words;
}

recorded_call rerun_read(const run_file *facts, const char *command_name) {
    return (recorded_call){command_name, run_file_value_of(facts, command_name, "backends"),
                           run_file_value_of(facts, command_name, "profile"),
                           split_words(run_file_value_of(facts, command_name, "command"))};
}

void rerun_free(recorded_call *call) {
    free(call->words);
}

static const char *option_from(const char *first_word, const char *name) {
    const size_t length = strlen(name);
    for (const char *word = first_word; *word; word += strlen(word) + 1)
        if (strncmp(word, name, length) == 0 && (word[length] == '\0' || word[length] == '='))
            return word + length + 1;
    return NULL;
}

const char *rerun_option(const recorded_call *call, const char *name) {
    return option_from(call->words, name);
}

/* The first if `previous` is NULL. */
static const char *next_definition(const recorded_call *call, const char *previous) {
    const char *found = option_from(previous ? previous + strlen(previous) + 1 : call->words, "--define");
    return found && *found ? found : NULL;
}

void rerun_tunables(const recorded_call *call, tunables *tuned) {
    *tuned = (tunables){0};
    for (const char *definition = NULL; (definition = next_definition(call, definition));) {
        if (tunables_add(tuned, definition).code != CVP_OK) {
            *tuned = (tunables){0};
            return;
        }
    }
}

/* The command line has it as it was typed, where a spreadsheet may have rounded the key's number. */
double recorded_tolerance(const run_file *facts, const char *command_name) {
    const char *fact = run_file_value_of(facts, command_name, "tolerance");
    if (!*fact)
        return 0;
    recorded_call call = rerun_read(facts, command_name);
    const char *typed = rerun_option(&call, "--tolerance");
    const double share = strtod(typed ? typed : fact, NULL);
    rerun_free(&call);
    return share > 0 ? share : HUGE_VAL;
}

/* The backend's place in the call, or -1. `backends` reads "NAME VERSION; NAME VERSION". */
static int32_t place_of(const recorded_call *call, const char *backend) {
    const size_t length = strlen(backend);
    const char *item = call->backends;
    for (int32_t place = 0;; place++) {
        if (strncmp(item, backend, length) == 0 && item[length] == ' ')
            return place;
        if (!(item = strstr(item, "; ")))
            return -1;
        item += 2;
    }
}

/* What --backend takes for this name; free it. A plug-in whose path was not recorded gets a placeholder. */
static char *backend_word(const recorded_call *call, const char *backend, int32_t place) {
    if (backend_is_built_in(backend))
        return format_text("%s", backend);
    const char *path = place < 0 ? NULL : rerun_option(call, place == 0 ? "--backend" : "--against");
    for (int32_t i = 1; path && i < place; i++)
        path = strchr(path, ',') ? strchr(path, ',') + 1 : NULL;
    if (!path)
        return format_text("PATH/TO/%s.so", backend);
    return format_text("%.*s", (int32_t)(place == 0 ? strlen(path) : strcspn(path, ",")), path);
}

typedef struct word_list {
    const char **items;
    int32_t count;
} word_list;

static void add_word(word_list *words, const char *word) {
    words->items = grow((void *)words->items, words->count, sizeof(char *));
    words->items[words->count++] = word;
}

static void add_option(word_list *words, const char *name, const char *value) {
    if (!value || !*value)
        return;
    add_word(words, name);
    add_word(words, value);
}

/* The routine and its KEY=VALUE words, since the id has only a digest of the files. */
static void add_files(word_list *words, const recorded_call *call, const char *routine) {
    add_word(words, routine);
    bool is_value = false;
    for (const char *word = call->words; *word; word += strlen(word) + 1) {
        if (!is_value && is_assignment(word))
            add_word(words, word);
        const bool is_flag = strcmp(word, "--bare") == 0 || strcmp(word, "--warm") == 0;
        is_value = !is_value && *word == '-' && !strchr(word, '=') && !is_flag;
    }
}

static void add_source_options(word_list *words, const recorded_call *call, const char *backend) {
    add_option(words, "--flags", is_compiled_source(backend) ? rerun_option(call, "--flags") : NULL);
    const char *definition = backend_is_source(backend) ? next_definition(call, NULL) : NULL;
    for (int32_t i = 0; i < MOST_TUNABLES && definition; i++) {
        add_option(words, "--define", definition);
        definition = next_definition(call, definition);
    }
}

/* The reader will paste this, so a file from elsewhere may not name some other program. */
static const char *program_of(const recorded_call *call) {
    const char *slash = strrchr(call->words, '/');
    return slash && strcmp(slash, "/cvparity") == 0 ? call->words : "cvparity";
}

char *rerun_line(const recorded_call *call, const stored_row *row) {
    const int32_t place = place_of(call, row->backend);
    char *backend = backend_word(call, row->backend, place);
    const bool is_bare = strcmp(row->mode, "bare") == 0;
    char *routine = routine_of(row->id);
    word_list words = {0};
    add_word(&words, program_of(call));
    add_word(&words, call->command);
    if (strstr(row->id, "/" FILES_KEY "="))
        add_files(&words, call, routine);
    else
        add_word(&words, row->id);
    add_option(&words, "--backend", backend);
    add_option(&words, "--variant", row->variant);
    add_option(&words, "--profile", *row->profile ? row->profile : call->profile);
    if (!is_bare && has_own_mode(row))
        add_option(&words, "--modes", row->mode);
    if (is_bare || rerun_option(call, "--bare"))
        add_word(&words, "--bare");
    if (rerun_option(call, "--warm"))
        add_word(&words, "--warm");
    add_option(&words, "--tolerance", rerun_option(call, "--tolerance"));
    add_option(&words, "--device", rerun_option(call, "--device"));
    add_option(&words, "--timeout", rerun_option(call, "--timeout"));
    add_option(&words, "--table", place == 0 ? rerun_option(call, "--table") : NULL);
    add_source_options(&words, call, backend);
    char *line = shell_line(words.items, words.count);
    free((void *)words.items);
    free(routine);
    free(backend);
    return line;
}
