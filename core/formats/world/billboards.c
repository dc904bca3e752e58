/* Sets of billboards that a world file spells out. */
#include "world_file.h"

static void read_floats(const sl_json *member, const char *key, float *floats, size_t count) {
    double numbers[4];
    for (size_t i = 0; i < count; i++) {
        numbers[i] = floats[i];
    }
    sl_json_numbers(member, key, numbers, count);
    for (size_t i = 0; i < count; i++) {
        floats[i] = (float)numbers[i];
    }
}

static void read_size(const sl_json *member, float size[2]) {
    if (json_is_array(sl_json_member(member, "size").value)) {
        read_floats(member, "size", size, 2);
    } else {
        size[0] = size[1] = (float)sl_json_number(member, "size", 1);
    }
}

static void read_color(const sl_json *member, uint8_t color[4]) {
    sl_json list = sl_json_member(member, "color");
    size_t count = sl_json_length(&list, NULL, SIZE_MAX);
    if (list.value && count != 3 && count != 4) {
        sl_json_fail(&list, NULL, SL_INVALID, "must have 3 or 4 numbers, but has %zu", count);
    }
    for (size_t i = 0; i < 4; i++) {
        sl_json item = sl_json_item(&list, i);
        color[i] = (uint8_t)sl_json_whole(&item, NULL, 0, UINT8_MAX, UINT8_MAX);
    }
}

static sl_billboards read_members(const sl_json *entry) {
    sl_draft *draft = entry->draft;
    sl_json list = sl_json_member(entry, "members");
    size_t count = sl_json_length(&list, NULL, SL_MAX_BILLBOARDS);
    float *pivots = sl_draft_allocate(draft, count, 3 * sizeof *pivots);
    float *sizes = sl_draft_allocate(draft, count, 2 * sizeof *sizes);
    float *rectangles = sl_draft_allocate(draft, count, 4 * sizeof *rectangles);
    uint8_t *colors = sl_draft_allocate(draft, count, 4);
    for (size_t i = 0; i < count && sl_ok(&draft->error); i++) {
        sl_json member = sl_json_item(&list, i);
        sl_json_check_keys(&member, "position size atlas color");
        sl_json_require(&member, "position");
        read_floats(&member, "position", pivots + 3 * i, 3);
        read_size(&member, sizes + 2 * i);
        rectangles[4 * i + 2] = rectangles[4 * i + 3] = 1;
        read_floats(&member, "atlas", rectangles + 4 * i, 4);
        read_color(&member, colors + 4 * i);
    }
    return (sl_billboards){count, pivots, sizes, rectangles, colors};
}

void sl_read_billboard_set(sl_world_file *world, const sl_json *entry) {
    if (sl_json_check_keys(entry, "name system members " SL_PLACEMENT_KEYS) &&
        sl_json_require(entry, "name")) {
        sl_billboard_set set = {.name = sl_read_name(entry),
                                .source = sl_json_source(entry),
                                .placement = sl_read_placement(entry),
                                .system = sl_read_system_of(world, entry),
                                .members = read_members(entry)};
        sl_draft_add_billboard_set(world->draft, &set);
    }
}
