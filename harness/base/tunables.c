#include "harness/base/tunables.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/memory.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define VALUE_CHARACTERS NAME_CHARACTERS ".-"
#define JOINT "+"

enum { LONGEST_VARIANT = 95 };

/* Moves past a word of the allowed characters. False if there is none, or it does not fit. */
static bool take_word(const char **text, const char *allowed, char word[TUNABLE_WORD_SIZE]) {
    const size_t length = strspn(*text, allowed);
    snprintf(word, TUNABLE_WORD_SIZE, "%.*s", (int32_t)length, *text);
    *text += length;
    return length > 0 && length < TUNABLE_WORD_SIZE;
}

/* Moves past "NAME=". */
static bool take_name(const char **text, char name[TUNABLE_WORD_SIZE]) {
    return take_word(text, NAME_CHARACTERS, name) && !isdigit((unsigned char)*name) && *(*text)++ == '=';
}

static int32_t place_of(const tunable *one, const char *value) {
    for (int32_t i = 0; i < one->count; i++)
        if (strcmp(one->values[i], value) == 0)
            return i;
    return -1;
}

static cvp_status parse_definition(const char *text, tunable *one) {
    const char *rest = text;
    if (!take_name(&rest, one->name))
        return cvp_fail(CVP_BAD_ARGUMENT, "--define takes NAME=VALUE,VALUE..., such as TILE=32,64, not '%s'", text);
    do {
        char value[TUNABLE_WORD_SIZE];
        if (!take_word(&rest, VALUE_CHARACTERS, value) || (*rest && *rest != ','))
            return cvp_fail(CVP_BAD_ARGUMENT, "--define %s: a value has 1 to %d letters, digits, '_', '.' or '-'",
                            one->name, TUNABLE_WORD_SIZE - 1);
        if (place_of(one, value) >= 0)
            return cvp_fail(CVP_BAD_ARGUMENT, "--define %s lists %s twice", one->name, value);
        if (one->count == MOST_TUNABLE_VALUES)
            return cvp_fail(CVP_BAD_ARGUMENT, "--define %s has over %d values", one->name, MOST_TUNABLE_VALUES);
        memcpy(one->values[one->count++], value, strlen(value) + 1);
    } while (*rest++ == ',');
    return cvp_ok();
}

cvp_status tunables_add(tunables *all, const char *definition) {
    tunable added = {0};
    CVP_TRY(parse_definition(definition, &added));
    for (int32_t i = 0; i < all->count; i++)
        if (strcmp(all->items[i].name, added.name) == 0)
            return cvp_fail(CVP_BAD_ARGUMENT, "--define %s is given twice; list its values with commas", added.name);
    if (all->count == MOST_TUNABLES)
        return cvp_fail(CVP_BAD_ARGUMENT, "--define: a run takes at most %d tunables", MOST_TUNABLES);
    all->items[all->count++] = added;
    const int32_t combinations = tunables_combinations(all);
    if (combinations > MOST_COMBINATIONS)
        return cvp_fail(CVP_BAD_ARGUMENT, "--define: the values make over %d combinations", MOST_COMBINATIONS);
    for (int32_t i = 0; i < combinations; i++)
        if (strlen(tunables_variant(all, i).text) > LONGEST_VARIANT)
            return cvp_fail(CVP_BAD_ARGUMENT, "--define: the names and values of a variant take over %d characters",
                            LONGEST_VARIANT);
    return cvp_ok();
}

char *tunable_definition(const tunable *one) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&text, &size);
    fputs(one->name, stream);
    for (int32_t i = 0; i < one->count; i++)
        fprintf(stream, "%c%s", i == 0 ? '=' : ',', one->values[i]);
    fclose(stream);
    return text;
}

int32_t tunables_combinations(const tunables *all) {
    int32_t product = 1;
    for (int32_t i = 0; i < all->count; i++)
        product *= all->items[i].count;
    return product;
}

const char *tunables_value(const tunables *all, int32_t combination, int32_t tunable_index) {
    for (int32_t later = tunable_index + 1; later < all->count; later++)
        combination /= all->items[later].count;
    const tunable *one = &all->items[tunable_index];
    return one->values[combination % one->count];
}

short_text tunables_variant(const tunables *all, int32_t combination) {
    short_text name = {""};
    for (int32_t i = 0; i < all->count; i++)
        append_text(name.text, sizeof name.text, "%s%s=%s", i > 0 ? JOINT : "", all->items[i].name,
                    tunables_value(all, combination, i));
    return name;
}

/* Moves past "NAME=VALUE", and the joint before it unless it is the first. */
static bool take_setting(const char **text, int32_t index, char name[TUNABLE_WORD_SIZE],
                         char value[TUNABLE_WORD_SIZE]) {
    if (index > 0 && *(*text)++ != *JOINT)
        return false;
    return take_name(text, name) && take_word(text, VALUE_CHARACTERS, value);
}

int32_t tunables_find(const tunables *all, const char *variant) {
    if (!variant)
        return 0;
    int32_t combination = 0;
    for (int32_t i = 0; i < all->count; i++) {
        const tunable *one = &all->items[i];
        char name[TUNABLE_WORD_SIZE], value[TUNABLE_WORD_SIZE];
        if (!take_setting(&variant, i, name, value) || strcmp(name, one->name) != 0 || place_of(one, value) < 0)
            return -1;
        combination = combination * one->count + place_of(one, value);
    }
    return *variant ? -1 : combination;
}
