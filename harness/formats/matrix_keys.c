#include "harness/formats/matrix_keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/text/csv_table.h"
#include "harness/base/text.h"

enum { KEY_HEADER, KEY_COLUMNS, KEY_SKIP, KEY_EMPTY, KEY_SEPARATOR, KEY_DECIMAL, KEY_COUNT };

const char *const matrix_key_names[KEY_COUNT + 1] = {"header", "columns", "skip", "empty", "separator", "decimal"};

static const struct {
    int32_t key, meaning;
    const char *value;
} choices[] = {
    {KEY_HEADER, HEADER_YES, "yes"},   {KEY_HEADER, HEADER_NO, "no"},
    {KEY_HEADER, HEADER_ONCE, "once"}, {KEY_HEADER, HEADER_REPEATED, "repeated"},
    {KEY_EMPTY, EMPTY_NAN, "nan"},     {KEY_EMPTY, EMPTY_SKIP, "skip"},
    {KEY_SEPARATOR, ',', "comma"},     {KEY_SEPARATOR, ';', "semicolon"},
    {KEY_SEPARATOR, '\t', "tab"},      {KEY_SEPARATOR, ' ', "space"},
    {KEY_SEPARATOR, '|', "bar"},       {KEY_SEPARATOR, CVP_CSV_ONE_COLUMN, "none"},
    {KEY_DECIMAL, '.', "point"},       {KEY_DECIMAL, ',', "comma"},
};

static int32_t key_of(const char *word) {
    int32_t key = 0;
    for (const char *name; (name = matrix_key_names[key]); key++)
        if (strncmp(word, name, strlen(name)) == 0 && word[strlen(name)] == '=')
            break;
    return key;
}

bool is_matrix_key(const char *word) {
    return key_of(word) < KEY_COUNT;
}

bool next_range(const char **list, number_range *range) {
    if (!isdigit((uint8_t) * *list))
        return false;
    char *end = NULL;
    range->first = range->last = strtoll(*list, &end, 10);
    if (strncmp(end, "..", 2) == 0) {
        end += 2;
        range->last = isdigit((uint8_t)*end) ? strtoll(end, &end, 10) : INT64_MAX;
    }
    if (range->first < 1 || range->last < range->first || (*end && *end != ','))
        return false;
    *list = end + (*end == ',');
    return true;
}

static cvp_status assign_list(matrix_keys *keys, int32_t key, const char *word, const char *list) {
    const char *rest = list;
    for (number_range range; next_range(&rest, &range);)
        continue;
    const bool is_word = key == KEY_COLUMNS && (strcmp(rest, "sorted") == 0 || strcmp(list, "all") == 0);
    if (!*list || (*rest && !is_word))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not a list such as 1,4..6,9.., counted from 1%s", word,
                        key == KEY_COLUMNS ? ", nor all or sorted" : "");
    *(key == KEY_COLUMNS ? &keys->columns : &keys->skip) = list;
    return cvp_ok();
}

cvp_status matrix_keys_assign(matrix_keys *keys, const char *word) {
    const int32_t key = key_of(word);
    const char *value = strchr(word, '=') + 1;
    if (key == KEY_COLUMNS || key == KEY_SKIP)
        return assign_list(keys, key, word, value);
    short_text offered = {""};
    for (int32_t i = 0; i < CVP_COUNT(choices); i++) {
        if (choices[i].key != key)
            continue;
        append_text(offered.text, sizeof offered.text, " %s", choices[i].value);
        if (!cvp_same_word(value, choices[i].value))
            continue;
        if (key == KEY_HEADER)
            keys->header = (header_key)choices[i].meaning;
        else if (key == KEY_EMPTY)
            keys->empty = (empty_key)choices[i].meaning;
        else
            *(key == KEY_SEPARATOR ? &keys->separator : &keys->decimal_mark) = (char)choices[i].meaning;
        return cvp_ok();
    }
    return cvp_fail(CVP_BAD_ARGUMENT, "'%s': the value must be one of%s", word, offered.text);
}
