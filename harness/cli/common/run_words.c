#include "harness/cli/common/run_words.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/suggest.h"

/* How a key says which files it is for. The narrower address wins. */
typedef enum reach { ALL_FILES, OPERAND, ONE_FILE, REACH_COUNT } reach;

static bool has_key(const char *word, const char *key) {
    return strncmp(word, key, strlen(key)) == 0 && word[strlen(key)] == '=';
}

static const char *without_address(const char *word) {
    const char *dot = memrchr(word, '.', strcspn(word, "="));
    return dot ? dot + 1 : word;
}

static cvp_status take_word(user_call *call, const char *word) {
    const suite *routine = call->problem.c.suite;
    char keys[400] = "", key[64] = "";
    append_text(key, sizeof key, "%.*s", (int32_t)strcspn(word, "="), word);
    suggestion near = {.typed = key};
    for (const cvp_field *file = routine->contract->fields; file->name; file++) {
        if (!cvp_is_input(file))
            continue;
        if (has_key(word, file->name)) {
            call->inputs[call->input_count++] = (input){.field = file, .path = word + strlen(file->name) + 1};
            return cvp_ok();
        }
        suggest(&near, file->name);
        append_text(keys, sizeof keys, " %s=FILE", file->name);
    }
    call->type_is_given |= has_key(word, TYPE_KEY);
    for (const param *known = routine->params; known->key; known++) {
        if (!run_takes(known))
            continue;
        if (has_key(word, known->key))
            return case_assign(&call->problem.c, word);
        suggest(&near, known->key);
        append_text(keys, sizeof keys, " %s=", known->key);
    }
    for (const char *const *name = matrix_key_names; *name; name++)
        suggest(&near, *name);
    return cvp_fail(CVP_BAD_ARGUMENT, "%s does not take '%s'%s; it takes%s", routine->name, word, near.hint, keys);
}

static int32_t count_namesakes(const input *in, const input *from, const input *end) {
    int32_t count = 0;
    for (; from < end; from++)
        count += from->field == in->field;
    return count;
}

static short_text address_of(const user_call *call, const input *in, reach width) {
    short_text address = {""};
    if (width >= OPERAND)
        append_text(address.text, sizeof address.text, "%s.", in->field->name);
    if (width == ONE_FILE)
        append_text(address.text, sizeof address.text, "%d.", count_namesakes(in, call->inputs, in + 1));
    return address;
}

static bool is_addressed(const user_call *call, const input *in, reach width, const char *word) {
    const char *key = without_address(word);
    if (!is_matrix_key(key))
        return false;
    const short_text address = address_of(call, in, width);
    return word + strlen(address.text) == key && memcmp(word, address.text, (size_t)(key - word)) == 0;
}

static cvp_status give_keys(const user_call *call, input *in, const char *const *words, int32_t count) {
    reach shortest = call->input_count > 1 ? OPERAND : ALL_FILES;
    if (count_namesakes(in, call->inputs, call->inputs + call->input_count) > 1)
        shortest = ONE_FILE;
    append_text(in->keys.address, sizeof in->keys.address, "%s", address_of(call, in, shortest).text);
    for (reach width = ALL_FILES; width < REACH_COUNT; width++)
        for (int32_t i = 0; i < count; i++)
            if (is_addressed(call, in, width, words[i]))
                CVP_TRY(matrix_keys_assign(&in->keys, without_address(words[i])));
    return cvp_ok();
}

/* A key that nothing obeys is a slip. Before the files are read, any of them may be CSV. */
static cvp_status check_addresses(const user_call *call, const char *const *words, int32_t count, bool are_read) {
    for (int32_t i = 0; i < count; i++) {
        bool is_idle = is_matrix_key(without_address(words[i]));
        for (const input *in = call->inputs; is_idle && in < call->inputs + call->input_count; in++)
            for (reach width = ALL_FILES; width < REACH_COUNT; width++)
                is_idle &= !is_addressed(call, in, width, words[i]) || (are_read && !in->is_text);
        if (is_idle)
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is for a matrix in CSV, and addresses none", words[i]);
    }
    return cvp_ok();
}

cvp_status user_call_load(user_call *call, const suite *routine, const char *const *words, int32_t count) {
    *call = (user_call){.problem.c = case_defaults(routine), .inputs = allocate(count, sizeof(input))};
    for (int32_t i = 0; i < count; i++)
        if (!is_matrix_key(without_address(words[i])))
            CVP_TRY(take_word(call, words[i]));
    CVP_TRY(check_addresses(call, words, count, false));
    for (input *in = call->inputs; in < call->inputs + call->input_count; in++)
        CVP_TRY(give_keys(call, in, words, count));
    CVP_TRY(load_inputs(&call->problem, call->inputs, call->input_count, call->type_is_given));
    return check_addresses(call, words, count, true);
}

void user_call_free(user_call *call) {
    problem_free(&call->problem);
    free(call->inputs);
}
