#include "harness/results/digest.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/base/random.h"

/* Left out are remarks, and fractions, of which a spreadsheet keeps only the digits that it shows. */
static const char *const words[] = {"case", "backend", "variant", "profile", "mode", "verdict", "against"};
static const char *const counts[] = {"ns",         "median_ns",     "low_ns",         "high_ns",   "samples",
                                     "bytes",      "operations",    "floor_ns",       "clock_mhz", "throttled",
                                     "against_ns", "ecc_corrected", "ecc_uncorrected"};

static uint64_t add_word(uint64_t hash, const char *word) {
    for (; *word; word++)
        hash = random_bits(hash, (uint64_t)tolower((uint8_t)*word));
    return random_bits(hash, 0);
}

/* From twelve digits on, spreadsheets keep only six: 1.37439E+11. */
static uint64_t add_count(uint64_t hash, double count) {
    static const double FIRST_SHORTENED = 1e11, FIRST_OF_SEVEN_DIGITS = 1e6;
    double unit = 1;
    while (count >= FIRST_SHORTENED && count / unit >= FIRST_OF_SEVEN_DIGITS)
        unit *= 10;
    const double kept = unit > 1 ? round(count / unit) * unit : count;
    uint64_t bits = 0;
    memcpy(&bits, &kept, sizeof bits);
    return random_bits(hash, bits);
}

static uint64_t add_cell(uint64_t hash, const csv_table *table, const char *cell, bool is_count) {
    double count = 0;
    if (is_count && *cell && cvp_csv_number(table, "", cell, &count).code == CVP_OK && isfinite(count))
        return add_count(hash, count);
    return add_word(hash, cell);
}

uint64_t table_digest(const csv_table *table, int64_t rows) {
    enum { WORDS = CVP_COUNT(words), COLUMNS = WORDS + CVP_COUNT(counts) };
    int32_t places[COLUMNS];
    for (int32_t i = 0; i < COLUMNS; i++)
        places[i] = cvp_csv_column(table, i < WORDS ? words[i] : counts[i - WORDS]);
    uint64_t digest = 0;
    for (int64_t row = 0; row < rows; row++) {
        uint64_t hash = 0;
        for (int32_t i = 0; i < COLUMNS; i++)
            hash = add_cell(hash, table, places[i] < 0 ? "" : cvp_csv_at(table, row, places[i]), i >= WORDS);
        digest += hash; /* a sum, so the rows may come in any order */
    }
    return digest;
}

uint64_t facts_digest(const run_file *facts, const char *command) {
    static const char *const keys[] = {"backends", "memory",   "profile",   "modes", "variants", "cases",  "selection",
                                       "shard",    "routines", "must_pass", "rows",  "faults",   "misses", "gaps"};
    uint64_t hash = 0;
    for (int32_t i = 0; i < CVP_COUNT(keys); i++)
        hash = add_word(hash, run_file_value_of(facts, command, keys[i]));
    /* Only that there is one, since a spreadsheet may write the number in another way. */
    if (*run_file_value_of(facts, command, "tolerance"))
        hash = add_word(hash, "tolerance");
    /* A later command may name a card that this one did not use. */
    const bool used_card = strstr(run_file_value_of(facts, command, "memory"), "device") != NULL;
    return add_word(hash, used_card ? run_file_value(facts, "device") : "");
}

short_text digest_text(uint64_t digest) {
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, DIGEST_PREFIX "%016" PRIx64, digest);
    return shown;
}
