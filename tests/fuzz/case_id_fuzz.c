/* The canonical form of an id means the same case, and is its own canonical form. */
#include "harness/engine/case.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_text(data, size);
    test_case c, again;
    if (accepted(case_parse(text, &c))) {
        const case_id id = case_format(&c);
        EXPECT(accepted(case_parse(id.text, &again)));
        EXPECT(case_equals(&c, &again) && strcmp(case_format(&again).text, id.text) == 0);
    }
    free(text);
    return 0;
}
