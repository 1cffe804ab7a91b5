#include "harness/formats/matrix_keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/text/csv_table.h"

enum { KEY_HEADER, KEY_COLUMNS, KEY_SKIP, KEY_EMPTY, KEY_SEPARATOR, KEY_DECIMAL, KEY_COUNT };

const char *const matrix_key_names[KEY_COUNT + 1] = {"header", "columns", "skip", "empty", "separator", "decimal"};

int32_t place_in(const char *list, const char *word) {
    for (int32_t place = 0; *list; place++) {
        const size_t length = strcspn(list, " ");
        if (strncasecmp(list, word, length) == 0 && !word[length])
            return place;
        list += length + (list[length] == ' ');
    }
    return -1;
}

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

cvp_status matrix_keys_assign(matrix_keys *keys, const char *word) {
    static const char *const values[KEY_COUNT] = {
        "no yes once repeated", "all sorted", "", "nan skip", "comma semicolon tab space bar none", "point comma"};
    static const char separators[] = {',', ';', '\t', ' ', '|', CVP_CSV_ONE_COLUMN};
    const int32_t key = key_of(word);
    const char *value = strchr(word, '=') + 1, *rest = value;
    const int32_t place = place_in(values[key], value);
    if (key == KEY_COLUMNS || key == KEY_SKIP) {
        for (number_range range; next_range(&rest, &range);)
            continue;
        *(key == KEY_COLUMNS ? &keys->columns : &keys->skip) = value;
        if (!*value || (*rest && place < 0 && (key == KEY_SKIP || !cvp_same_word(rest, "sorted"))))
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not a list such as 1,4..6,9.., counted from 1", word);
    } else if (place < 0) {
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s': the value must be one of %s", word, values[key]);
    }
    if (key == KEY_HEADER)
        keys->header = (header_key)(HEADER_NO + place);
    else if (key == KEY_EMPTY)
        keys->empty = (empty_key)(EMPTY_NAN + place);
    else if (key == KEY_SEPARATOR)
        keys->separator = separators[place];
    else if (key == KEY_DECIMAL)
        keys->decimal_mark = ".,"[place];
    return cvp_ok();
}
