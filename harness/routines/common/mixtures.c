#include "harness/routines/common/mixtures.h"

#include <string.h>

#include "harness/base/random.h"
#include "harness/base/text.h"

const char *const plain_layout_names[] = {"contiguous", "pitched", "roi"};

/* `values` is a list with commas that ends at a slash or with the text. */
static const char *drawn_value(const char *values, uint64_t key) {
    int64_t count = 1;
    for (const char *at = values; *at && *at != '/'; at++)
        count += *at == ',';
    for (int64_t skipped = random_below(key, 0, count); skipped > 0; skipped--)
        values += strcspn(values, ",") + 1;
    return values;
}

void list_mixtures(grid *g, const char *fixed, const char *choices, int32_t count) {
    const uint64_t key = random_key(random_key(0, fixed), choices);
    uint64_t draws = 0;
    for (int32_t i = 0; i < count; i++) {
        char drawn[256] = "";
        for (const char *at = choices; *at; at += *at == '/') {
            const size_t key_length = strcspn(at, "=") + 1;
            const char *value = drawn_value(at + key_length, random_bits(key, draws++));
            append_text(drawn, sizeof drawn, "/%.*s%.*s", (int)key_length, at, (int)strcspn(value, ",/"), value);
            at += strcspn(at, "/");
        }
        grid_add(g, "%s%s", fixed, drawn);
    }
}
