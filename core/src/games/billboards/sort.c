/* A radix sort from the low digit up, over only the bits in which the depths differ. */
#include "games/billboards/sort.h"

#include <string.h>

enum {
    DIGITS = 3,
    MAX_DIGIT_BITS = 11,
    FEW = 48, /* Up to here, insertion costs less than clearing the counts. */
};

/* Keys are depths with the bits of `flip` inverted, so that they rise. */
static void insert_each(uint32_t *depths, uint32_t *numbers, size_t count, uint32_t flip) {
    for (size_t i = 1; i < count; i++) {
        uint32_t depth = depths[i];
        uint32_t number = numbers[i];
        size_t place = i;
        for (; place > 0 && (depths[place - 1] ^ flip) > (depth ^ flip); place--) {
            depths[place] = depths[place - 1];
            numbers[place] = numbers[place - 1];
        }
        depths[place] = depth;
        numbers[place] = number;
    }
}

typedef struct radix {
    uint32_t least; /* Taken from every key. */
    int digit_bits;
    uint32_t places[DIGITS][1 << MAX_DIGIT_BITS]; /* Where the next with each digit goes. */
} radix;

static void plan(radix *sort, const uint32_t *depths, size_t count, uint32_t flip) {
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t key = depths[i] ^ flip;
        least = key < least ? key : least;
        most = key > most ? key : most;
    }
    int bits = (32 - __builtin_clz((most - least) | 1) + DIGITS - 1) / DIGITS;
    uint32_t mask = (1U << bits) - 1;
    sort->least = least;
    sort->digit_bits = bits;
    for (int digit = 0; digit < DIGITS; digit++) {
        memset(sort->places[digit], 0, sizeof(uint32_t) << bits);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t key = (depths[i] ^ flip) - least;
        sort->places[0][key & mask]++;
        sort->places[1][key >> bits & mask]++;
        sort->places[2][key >> 2 * bits]++;
    }
    uint32_t sums[DIGITS] = {0};
    for (uint32_t value = 0; value <= mask; value++) {
        for (int digit = 0; digit < DIGITS; digit++) {
            uint32_t own = sort->places[digit][value];
            sort->places[digit][value] = sums[digit];
            sums[digit] += own;
        }
    }
}

bool sl_sort_by_depth(uint32_t *depths, uint32_t *numbers, size_t count, bool falling,
                      sl_columns *spare) {
    uint32_t flip = falling ? UINT32_MAX : 0;
    if (count <= FEW) {
        insert_each(depths, numbers, count, flip);
        return true;
    }
    /* A number over its key, so that one store moves both. */
    uint64_t *once = sl_columns_take(spare, count, sizeof *once);
    uint64_t *twice = sl_columns_take(spare, count, sizeof *twice);
    if (!once || !twice) {
        return false;
    }
    radix sort;
    plan(&sort, depths, count, flip);
    const uint32_t least = sort.least;
    const int bits = sort.digit_bits;
    const uint32_t mask = (1U << bits) - 1;
    for (size_t i = 0; i < count; i++) {
        uint32_t key = (depths[i] ^ flip) - least;
        once[sort.places[0][key & mask]++] = (uint64_t)numbers[i] << 32 | key;
    }
    for (size_t i = 0; i < count; i++) {
        twice[sort.places[1][(uint32_t)once[i] >> bits & mask]++] = once[i];
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t pair = twice[i];
        uint32_t place = sort.places[2][(uint32_t)pair >> 2 * bits]++;
        depths[place] = ((uint32_t)pair + least) ^ flip;
        numbers[place] = (uint32_t)(pair >> 32);
    }
    return true;
}
