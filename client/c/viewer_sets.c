#include "viewer_sets.h"

#include "viewer_table.h"

#include <pthread.h>
#include <stdatomic.h>

struct sl_viewer_sets {
    atomic_size_t references;
    pthread_mutex_t lock; /* Guards the instances, and every viewer that they have had. */
    sl_known_instance *instances;
};

typedef struct step {
    size_t index; /* In the batch. */
    const sl_operation *operation;
    const sl_set_operation *shape; /* NULL for a reset or a drop. */
    size_t first_id;               /* Its forgotten viewers come first. */
    size_t forgotten_count;
    size_t count;
    bool whole; /* The user asked for whole sets. */

    size_t first_viewer;
    bool is_read;
    sl_any_result result;
} step;

typedef struct sent_viewer {
    sl_known_viewer *known;
    uint64_t number;
    bool was_current; /* Every earlier result had been read. */
} sent_viewer;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable.
#define FOR_EACH_IN(type, each, buffer)                                                            \
    for (type *each = (type *)(buffer).block;                                                      \
         each && (uint8_t *)each < (buffer).block + (buffer).end; each++)
// NOLINTEND(bugprone-macro-parentheses)

sl_viewer_sets *sl_viewer_sets_create(void) {
    sl_viewer_sets *sets = calloc(1, sizeof *sets);
    if (sets) {
        sets->references = 1;
        pthread_mutex_init(&sets->lock, NULL);
    }
    return sets;
}

void sl_viewer_sets_release(sl_viewer_sets *sets) {
    if (sets && atomic_fetch_sub(&sets->references, 1) == 1) {
        while (sets->instances) {
            sl_known_instance_remove(&sets->instances, sets->instances);
        }
        pthread_mutex_destroy(&sets->lock);
        free(sets);
    }
}

static const void *column_at(const void *value, size_t offset) {
    return *(const void **)sl_member(value, offset);
}

/* Building and sending. */

static bool keep_ids(sl_set_steps *steps, const void *ids, size_t count) {
    return count == 0 || sl_buffer_append(&steps->ids, ids, count * sizeof(uint64_t));
}

bool sl_set_steps_add(sl_set_steps *steps, size_t index, const sl_operation *operation,
                      const void *query) {
    const sl_set_operation *shape = sl_set_operation_find(operation);
    if (!shape && operation != &sl_reset_instance_operation &&
        operation != &sl_drop_instance_operation) {
        return true;
    }
    step added = {index, operation, shape, .first_id = steps->ids.end / sizeof(uint64_t)};
    if (shape) {
        added.forgotten_count = *sl_size_member(query, shape->forgotten_count);
        added.count = sl_layout_items(operation->query, query, 0);
        added.whole = *(bool *)sl_member(query, shape->whole);
        steps->has_viewers = true;
        if (!keep_ids(steps, column_at(query, shape->forgotten), added.forgotten_count) ||
            !keep_ids(steps, column_at(query, shape->viewers), added.count)) {
            return false;
        }
    }
    return sl_buffer_append(&steps->steps, &added, sizeof added);
}

static void release_viewers(sl_set_steps *steps) {
    if (steps->sets) {
        pthread_mutex_lock(&steps->sets->lock);
        FOR_EACH_IN(sent_viewer, each, steps->viewers) {
            sl_known_viewer_release(each->known);
        }
        pthread_mutex_unlock(&steps->sets->lock);
        sl_viewer_sets_release(steps->sets);
    }
    steps->sets = NULL;
    steps->needs_whole_sets = false;
    sl_buffer_truncate(&steps->viewers, 0);
}

static bool send_step(sl_set_steps *steps, step *sent, const char *name) {
    sl_known_instance *instance = sl_known_instance_find(&steps->sets->instances, name);
    if (!instance || !sl_buffer_reserve(&steps->viewers, sent->count * sizeof(sent_viewer))) {
        return false;
    }
    if (sent->operation == &sl_reset_instance_operation) {
        sl_known_instance_reset(instance);
    } else if (sent->operation == &sl_drop_instance_operation) {
        sl_known_instance_remove(&steps->sets->instances, instance);
        return true;
    }
    sent->first_viewer = steps->viewers.end / sizeof(sent_viewer);
    sent->is_read = false;
    for (size_t i = 0; i < sent->forgotten_count + sent->count; i++) {
        sl_viewer_key key = {((uint64_t *)steps->ids.block)[sent->first_id + i],
                             sent->operation->number};
        if (i < sent->forgotten_count) {
            sl_known_viewer_forget(instance, key);
            continue;
        }
        sl_known_viewer *known = sl_known_viewer_find(instance, key);
        if (!known) {
            return false;
        }
        sent_viewer viewer = {known, known->last_sent + 1, known->last_read == known->last_sent};
        known->last_sent++;
        known->references++;
        steps->needs_whole_sets |= !viewer.was_current;
        sl_buffer_append(&steps->viewers, &viewer, sizeof viewer);
    }
    return true;
}

bool sl_set_steps_send(sl_set_steps *steps, sl_viewer_sets *sets, const char *instance) {
    if (sl_buffer_size(&steps->steps) == 0) {
        return true;
    }
    release_viewers(steps);
    steps->sets = sets;
    sets->references++;
    bool sent = true;
    pthread_mutex_lock(&sets->lock);
    FOR_EACH_IN(step, each, steps->steps) {
        sent = sent && send_step(steps, each, instance);
    }
    pthread_mutex_unlock(&sets->lock);
    return sent;
}

void sl_set_steps_reset(sl_set_steps *steps) {
    release_viewers(steps);
    sl_buffer_truncate(&steps->steps, 0);
    sl_buffer_truncate(&steps->ids, 0);
    steps->has_viewers = false;
}

void sl_set_steps_free(sl_set_steps *steps) {
    release_viewers(steps);
    sl_buffer_free(&steps->steps);
    sl_buffer_free(&steps->ids);
    sl_buffer_free(&steps->viewers);
}

/* Reading. */

typedef struct runs {
    uint32_t *firsts;
    sl_id_list all;
} runs;

/* One of a result's lists, as the daemon gave it and as the user gets it. */
typedef struct list_reading {
    runs entered, left;
    runs new_entered, new_left;
} list_reading;

static runs runs_of(const void *result, sl_run_offsets at, size_t id_bytes, size_t count) {
    uint32_t *firsts = (uint32_t *)column_at(result, at.firsts);
    return (runs){firsts, {(void *)column_at(result, at.ids), id_bytes, firsts[count]}};
}

static sl_id_list run_at(runs from, size_t index) {
    size_t count = from.firsts[index + 1] - from.firsts[index];
    char *ids = count ? (char *)from.all.ids + from.firsts[index] * from.all.id_bytes : NULL;
    return (sl_id_list){ids, from.all.id_bytes, count};
}

static runs begin_runs(sl_arena *arena, size_t count, size_t id_count, size_t id_bytes) {
    runs begun = {sl_arena_allocate(arena, count + 1, sizeof(uint32_t)),
                  {sl_arena_allocate(arena, id_count + 1, id_bytes), id_bytes, 0}};
    if (begun.firsts) {
        begun.firsts[0] = 0;
    }
    return begun;
}

static void put_runs(void *result, sl_run_offsets at, runs value) {
    *(const void **)sl_member(result, at.firsts) = value.firsts;
    *(const void **)sl_member(result, at.ids) = value.all.ids;
}

/* All memory is found first, so that a failure changes no set. */
static bool begin_list(const step *read, const sent_viewer *viewers, size_t list, bool is_whole,
                       sl_arena *arena, list_reading *reading) {
    const sl_set_list *shape = &read->shape->lists[list];
    reading->entered = runs_of(&read->result, shape->entered, shape->id_bytes, read->count);
    reading->left = runs_of(&read->result, shape->left, shape->id_bytes, read->count);
    size_t most_left = reading->left.all.count;
    for (size_t i = 0; i < read->count; i++) {
        sl_id_set *set = &viewers[i].known->sets[list];
        size_t needed = (is_whole ? 0 : set->count) + run_at(reading->entered, i).count;
        most_left += is_whole ? set->count : 0;
        if (!SL_RESERVE(*set, needed + 1)) {
            return false;
        }
    }
    reading->new_entered =
        begin_runs(arena, read->count, reading->entered.all.count, shape->id_bytes);
    reading->new_left = begin_runs(arena, read->count, most_left, shape->id_bytes);
    return !arena->out_of_memory && !arena->over_limit;
}

static void read_viewer(const step *read, size_t index, sent_viewer viewer, bool is_whole,
                        uint64_t instance_id, list_reading *lists) {
    sl_known_viewer *known = viewer.known;
    const uint8_t *statuses = column_at(&read->result, read->shape->statuses);
    bool is_valid = statuses[index] != SL_VIEW_INVALID;
    /* If the user has read a later result, that had these changes too. */
    bool is_news = viewer.number > known->last_read;
    for (size_t i = 0; i < read->shape->list_count; i++) {
        list_reading *list = &lists[i];
        sl_id_set *set = &known->sets[i];
        sl_id_list entered = run_at(list->entered, index);
        sl_id_list left = run_at(list->left, index);
        if (is_news && known->instance_id != instance_id) {
            set->count = 0;
        }
        if (read->whole || (is_news && !is_whole)) {
            sl_id_list_append(&list->new_entered.all, entered);
            sl_id_list_append(&list->new_left.all, left);
        } else if (is_news && is_valid) {
            sl_id_set_compare(set, entered, &list->new_entered.all, &list->new_left.all);
        }
        if (is_news && !is_whole) {
            sl_id_set_change(set, entered, left);
        } else if (is_news && is_valid) {
            sl_id_set_assign(set, entered);
        }
        list->new_entered.firsts[index + 1] = (uint32_t)list->new_entered.all.count;
        list->new_left.firsts[index + 1] = (uint32_t)list->new_left.all.count;
    }
    if (is_news) {
        known->instance_id = instance_id;
        known->last_read = is_valid || viewer.was_current ? viewer.number : known->last_read;
    }
}

static bool read_step(const sl_set_steps *steps, step *read, uint64_t instance_id,
                      sl_arena *arena) {
    const sent_viewer *viewers = (sent_viewer *)steps->viewers.block + read->first_viewer;
    const sl_set_operation *shape = read->shape;
    bool is_whole = read->whole || steps->needs_whole_sets;
    list_reading lists[SL_MOST_SET_LISTS];
    for (size_t i = 0; i < shape->list_count; i++) {
        if (!begin_list(read, viewers, i, is_whole, arena, &lists[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < read->count; i++) {
        read_viewer(read, i, viewers[i], is_whole, instance_id, lists);
    }
    for (size_t i = 0; i < shape->list_count; i++) {
        put_runs(&read->result, shape->lists[i].entered, lists[i].new_entered);
        put_runs(&read->result, shape->lists[i].left, lists[i].new_left);
    }
    return true;
}

static int compare_index(const void *index, const void *each) {
    size_t wanted = *(const size_t *)index;
    size_t found = ((const step *)each)->index;
    return (wanted > found) - (wanted < found);
}

bool sl_set_steps_read(sl_set_steps *steps, size_t index, uint64_t instance_id, sl_arena *arena,
                       void *result) {
    step *read = steps->sets ? bsearch(&index, steps->steps.block, steps->steps.end / sizeof(step),
                                       sizeof(step), compare_index)
                             : NULL;
    if (!read || read->count == 0) {
        return true;
    }
    size_t result_bytes = read->operation->result->bytes;
    if (!read->is_read) {
        memcpy(&read->result, result, result_bytes);
        pthread_mutex_lock(&steps->sets->lock);
        read->is_read = read_step(steps, read, instance_id, arena);
        pthread_mutex_unlock(&steps->sets->lock);
    }
    memcpy(result, &read->result, result_bytes);
    return read->is_read;
}
