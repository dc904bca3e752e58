/* Measuring queries and results, slicing queries, and joining the slices' results. */
#include "codec.h"

#include <string.h>

static size_t array_bytes(const sl_field *field, const void *value, size_t items) {
    return sl_field_array(field, value) ? field->bytes * sl_field_length(field, value, items) : 0;
}

/* For offsets, those of all the runs. */
static size_t array_entries(const sl_field *field, const void *value, size_t items) {
    const void *array = sl_field_array(field, value);
    size_t entries = array ? sl_field_entries(field, value, items) : 0;
    return array && field->kind == SL_FIELD_OFFSETS ? ((const uint32_t *)array)[entries] : entries;
}

/* Adds a measure up over every array, or over those that are @counted. */
static size_t sum(const sl_layout *layout, const void *value, size_t items, bool every,
                  size_t (*measure)(const sl_field *field, const void *value, size_t items)) {
    size_t total = 0;
    items = sl_layout_items(layout, value, items);
    SL_FOR_EACH_FIELD(field, layout) {
        bool counts = every || field->counted;
        if (field->kind == SL_FIELD_MESSAGE) {
            total += sum(field->layout, sl_member(value, field->offset), items, counts, measure);
        } else if (field->kind >= SL_FIELD_COLUMN && counts) {
            total += measure(field, value, items);
        }
    }
    return total;
}

size_t sl_counted_entries(const sl_layout *layout, const void *value) {
    return sum(layout, value, 0, false, array_entries);
}

size_t sl_column_bytes(const sl_layout *layout, const void *value) {
    return sum(layout, value, 0, true, array_bytes);
}

/* Slicing. */

typedef struct range {
    size_t first;
    size_t count;
    size_t total;
} range;

static bool narrow(const sl_layout *layout, void *query, range items, bool lists_are_per_item) {
    bool fits = true;
    SL_FOR_EACH_FIELD(field, layout) {
        void *member = sl_member(query, field->offset);
        if (field->applies && !field->applies(query)) {
            continue;
        }
        if (field->kind == SL_FIELD_MESSAGE) {
            fits &= narrow(field->layout, member, items, field->per_item);
        } else if (field->kind >= SL_FIELD_COLUMN && array_bytes(field, query, items.total) > 0 &&
                   (field->per_item || lists_are_per_item)) {
            if (sl_field_entries(field, query, items.total) != items.total) {
                return false;
            }
            if (!field->per_item) {
                *sl_size_member(query, field->count_offset) = items.count;
            }
            *(const char **)member += items.first * field->width * field->bytes;
        }
    }
    if (layout->has_items) {
        *sl_size_member(query, layout->items_offset) = items.count;
    }
    return fits;
}

bool sl_query_slice(const sl_layout *layout, const void *whole, size_t first, size_t count,
                    void *slice) {
    memcpy(slice, whole, layout->bytes);
    return narrow(layout, slice, (range){first, count, sl_layout_items(layout, whole, 0)}, false);
}

/* Joining. */

typedef struct joining {
    const sl_layout *layout; /* Of the parts. */
    const void *const *parts;
    size_t count;
    sl_arena *arena;
    void *whole;
} joining;

static void add_up(const joining *self, size_t offset) {
    size_t total = 0;
    for (size_t i = 0; i < self->count; i++) {
        total += *sl_size_member(self->parts[i], offset);
    }
    *sl_size_member(self->whole, offset) = total;
}

static size_t part_bytes(const joining *self, const sl_field *field, size_t base, size_t part) {
    return array_bytes(field, sl_member(self->parts[part], base),
                       sl_layout_items(self->layout, self->parts[part], 0));
}

/* A part's leading 0 stands for the last offset so far. Returns the new end. */
static char *append_offsets(char *end, const uint32_t *offsets, size_t count) {
    uint32_t *last = (uint32_t *)end - 1;
    for (size_t i = 1; i < count; i++) {
        last[i] = last[0] + offsets[i];
    }
    return (char *)(last + count);
}

/* `base` is the offset of the field's struct in a result. */
static bool join_array(const joining *self, const sl_field *field, size_t base) {
    if (!field->per_item && !field->offsets) {
        add_up(self, base + field->count_offset);
    }
    if (field->has_total) {
        add_up(self, base + field->total_offset);
    }
    size_t total_bytes = 0;
    for (size_t i = 0; i < self->count; i++) {
        total_bytes += part_bytes(self, field, base, i);
    }
    char *start = total_bytes > 0 ? sl_arena_allocate(self->arena, total_bytes, 1) : NULL;
    char *end = start;
    for (size_t i = 0; start && i < self->count; i++) {
        const void *values = sl_field_array(field, sl_member(self->parts[i], base));
        size_t bytes = part_bytes(self, field, base, i);
        if (bytes > 0 && field->kind == SL_FIELD_OFFSETS && end > start) {
            end = append_offsets(end, values, bytes / sizeof(uint32_t));
        } else if (bytes > 0) {
            end = (char *)memcpy(end, values, bytes) + bytes;
        }
    }
    *(void **)sl_member(self->whole, base + field->offset) = start;
    return start || total_bytes == 0;
}

static bool join(const joining *self, const sl_layout *layout, size_t base) {
    if (layout->has_items) {
        add_up(self, base + layout->items_offset);
    }
    SL_FOR_EACH_FIELD(field, layout) {
        if (field->kind == SL_FIELD_MESSAGE ? !join(self, field->layout, base + field->offset)
                                            : !join_array(self, field, base)) {
            return false;
        }
    }
    return true;
}

bool sl_result_join(const sl_layout *layout, const void *const *parts, size_t part_count,
                    sl_arena *arena, void *whole) {
    memset(whole, 0, layout->bytes);
    return join(&(joining){layout, parts, part_count, arena, whole}, layout, 0);
}
