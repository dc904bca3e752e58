/* A least-significant-digit radix sort, over only the bits in which the depths differ. */
#include "games/billboards/draw_list.h"

enum {
    DIGITS = 3,
    MAX_DIGIT_BITS = 11,
    MAX_INSERTION_SORT = 48, /* Up to here, insertion costs less than clearing the counts. */
};

/* Both sorts are by ascending key, where key = depth ^ flip. */
static void insertion_sort(uint32_t *depths, uint32_t *numbers, size_t count, uint32_t flip) {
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

typedef struct radix_histogram {
    uint32_t least; /* Subtracted from every key. */
    int digit_bits;
    uint32_t places[DIGITS][1 << MAX_DIGIT_BITS]; /* Where the next with each digit goes. */
} radix_histogram;

static void count_digits(radix_histogram *histogram, const uint32_t *depths, size_t count,
                         uint32_t flip, sl_work *work) {
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    SL_FOR_COUNTED(i, 0, count, work) {
        uint32_t key = depths[i] ^ flip;
        least = key < least ? key : least;
        most = key > most ? key : most;
    }
    int bits = (32 - __builtin_clz((most - least) | 1) + DIGITS - 1) / DIGITS;
    uint32_t mask = (1U << bits) - 1;
    histogram->least = least;
    histogram->digit_bits = bits;
    for (int digit = 0; digit < DIGITS; digit++) {
        memset(histogram->places[digit], 0, sizeof(uint32_t) << bits);
    }
    SL_FOR_COUNTED(i, 0, count, work) {
        uint32_t key = (depths[i] ^ flip) - least;
        histogram->places[0][key & mask]++;
        histogram->places[1][key >> bits & mask]++;
        histogram->places[2][key >> 2 * bits]++;
    }
    uint32_t sums[DIGITS] = {0};
    for (uint32_t value = 0; value <= mask; value++) {
        for (int digit = 0; digit < DIGITS; digit++) {
            uint32_t own = histogram->places[digit][value];
            histogram->places[digit][value] = sums[digit];
            sums[digit] += own;
        }
    }
}

bool sl_draw_list_sort(sl_draw_list *list, bool descending, sl_scratch *scratch) {
    uint32_t *depths = list->drawn.depths;
    uint32_t *numbers = list->drawn.numbers;
    size_t count = list->count;
    sl_work *work = &scratch->work;
    uint32_t flip = descending ? UINT32_MAX : 0;
    if (count <= MAX_INSERTION_SORT) {
        insertion_sort(depths, numbers, count, flip);
        return sl_work_add(work, count);
    }
    /* Each is number << 32 | key, so that one store moves both. */
    uint64_t *once = sl_columns_take(&scratch->columns, count, sizeof *once);
    uint64_t *twice = sl_columns_take(&scratch->columns, count, sizeof *twice);
    if (!once || !twice) {
        return false;
    }
    radix_histogram histogram;
    count_digits(&histogram, depths, count, flip, work);
    const uint32_t least = histogram.least;
    const int bits = histogram.digit_bits;
    const uint32_t mask = (1U << bits) - 1;
    SL_FOR_COUNTED(i, 0, count, work) {
        uint32_t key = (depths[i] ^ flip) - least;
        once[histogram.places[0][key & mask]++] = (uint64_t)numbers[i] << 32 | key;
    }
    SL_FOR_COUNTED(i, 0, count, work) {
        twice[histogram.places[1][(uint32_t)once[i] >> bits & mask]++] = once[i];
    }
    SL_FOR_COUNTED(i, 0, count, work) {
        uint64_t pair = twice[i];
        uint32_t place = histogram.places[2][(uint32_t)pair >> 2 * bits]++;
        depths[place] = ((uint32_t)pair + least) ^ flip;
        numbers[place] = (uint32_t)(pair >> 32);
    }
    return !sl_work_is_stopped(work);
}
