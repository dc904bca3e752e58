/* The columns of a set's members. */
#include "games/billboards/sets.h"
#include "math/box.h"

sl_members sl_members_in(void *block, size_t capacity) {
    sl_members members = {.capacity = capacity, .pivots = block};
    members.sizes = (void *)(members.pivots + capacity);
    members.atlas_rectangles = (void *)(members.sizes + capacity);
    members.colors = (void *)(members.atlas_rectangles + capacity);
    return members;
}

static bool all_within(const float *column, size_t index, size_t width, float least) {
    bool within = true;
    for (size_t i = width * index; column && i < width * (index + 1); i++) {
        within &= column[i] >= least && column[i] <= SL_MAX_COORDINATE;
    }
    return within;
}

const char *sl_billboard_fault(const sl_billboards *billboards, size_t index) {
    if (!all_within(billboards->pivots, index, 3, -SL_MAX_COORDINATE)) {
        return "a pivot that is not finite and within 2^30";
    }
    if (!all_within(billboards->sizes, index, 2, 0)) {
        return "a size that is not from 0 to 2^30";
    }
    if (!all_within(billboards->atlas_rectangles, index, 4, -SL_MAX_COORDINATE)) {
        return "an atlas rectangle that is not finite and within 2^30";
    }
    return NULL;
}

void sl_members_set(sl_members *members, size_t index, const sl_billboards *from, size_t item) {
    if (from->pivots) {
        memcpy(members->pivots[index], &from->pivots[3 * item], sizeof *members->pivots);
    }
    if (from->sizes) {
        memcpy(members->sizes[index], &from->sizes[2 * item], sizeof *members->sizes);
    }
    if (from->atlas_rectangles) {
        memcpy(members->atlas_rectangles[index], &from->atlas_rectangles[4 * item],
               sizeof *members->atlas_rectangles);
    }
    if (from->colors) {
        memcpy(members->colors[index], &from->colors[4 * item], sizeof *members->colors);
    }
}

void sl_members_clear(sl_members *members, size_t index) {
    const sl_billboards gap = {1, (const float[]){NAN, NAN, NAN}, (const float[]){1, 1},
                               (const float[]){0, 0, 1, 1}, (const uint8_t[]){255, 255, 255, 255}};
    sl_members_set(members, index, &gap, 0);
}
