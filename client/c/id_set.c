#include "id_set.h"

static uint64_t id_at(sl_id_list list, size_t index) {
    return list.id_bytes == sizeof(uint64_t) ? ((uint64_t *)list.ids)[index]
                                             : ((uint32_t *)list.ids)[index];
}

static void push(sl_id_list *list, uint64_t id) {
    if (list->id_bytes == sizeof(uint64_t)) {
        ((uint64_t *)list->ids)[list->count++] = id;
    } else {
        ((uint32_t *)list->ids)[list->count++] = (uint32_t)id;
    }
}

void sl_id_list_append(sl_id_list *list, sl_id_list more) {
    for (size_t i = 0; i < more.count; i++) {
        push(list, id_at(more, i));
    }
}

void sl_id_set_assign(sl_id_set *set, sl_id_list whole) {
    for (set->count = 0; set->count < whole.count; set->count++) {
        set->items[set->count] = id_at(whole, set->count);
    }
}

void sl_id_set_compare(const sl_id_set *set, sl_id_list whole, sl_id_list *entered,
                       sl_id_list *left) {
    for (size_t held = 0, listed = 0; held < set->count || listed < whole.count;) {
        if (held == set->count ||
            (listed < whole.count && id_at(whole, listed) < set->items[held])) {
            push(entered, id_at(whole, listed++));
        } else if (listed == whole.count || set->items[held] < id_at(whole, listed)) {
            push(left, set->items[held++]);
        } else {
            held++, listed++;
        }
    }
}

static void remove_ids(sl_id_set *set, sl_id_list ids) {
    size_t kept = 0;
    for (size_t i = 0, next = 0; i < set->count; i++) {
        while (next < ids.count && id_at(ids, next) < set->items[i]) {
            next++;
        }
        if (next == ids.count || id_at(ids, next) != set->items[i]) {
            set->items[kept++] = set->items[i];
        }
    }
    set->count = kept;
}

void sl_id_set_change(sl_id_set *set, sl_id_list entered, sl_id_list left) {
    if (entered.count == 0 && left.count == 0) {
        return;
    }
    remove_ids(set, left);
    /* If another client has asked about the viewer, an id can enter twice. */
    remove_ids(set, entered);
    size_t held = set->count;
    set->count += entered.count;
    for (size_t listed = entered.count; listed > 0;) {
        uint64_t *place = &set->items[held + listed - 1];
        *place = held > 0 && set->items[held - 1] > id_at(entered, listed - 1)
                     ? set->items[--held]
                     : id_at(entered, --listed);
    }
}
