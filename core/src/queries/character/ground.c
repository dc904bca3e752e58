/* The ground query with probes, memories or FF7's rules. */
#include "fail.h"
#include "games/ff7/rules.h"

#include <stdlib.h>

typedef struct ground_run {
    const sl_world *world;
    sl_scratch *scratch;
    sl_columns *columns;
    const sl_ground_query *query;
    sl_plan_axes axes;
    sl_ff7_rules ff7;
    sl_ground_rules for_memory;
    size_t probes;          /* For each point. */
    sl_ground_result plain; /* For each probe, without memory. Not for FF7's rules. */
    uint64_t work;

    uint8_t *statuses;
    float *heights;
    float *normals;
    sl_face_columns floors;
    uint32_t *terrains;
    uint8_t *probe_statuses;
    float *probe_heights;
    uint32_t *memories;
    uint8_t *stale;
} ground_run;

typedef struct answer {
    sl_ground_status status;
    sl_floor floor;
    bool is_plain; /* Its ids and normal are in the plain result. */
} answer;

static bool remembers(const sl_ground_query *query) {
    return query->remember || query->memories;
}

static void place_probe(const ground_run *run, size_t item, size_t probe, float point[3]) {
    memcpy(point, &run->query->points[3 * item], 3 * sizeof *point);
    if (probe > 0) {
        int axis = probe <= 2 ? 0 : 3 - run->axes.up;
        point[axis] += probe % 2 ? -run->query->probe_radius : run->query->probe_radius;
    }
}

static sl_status run_plain_query(ground_run *run, sl_error *error) {
    sl_ground_query query = *run->query;
    query.ids |= remembers(&query);
    query.probe_radius = 0;
    query.remember = false;
    query.memories = NULL;
    if (run->probes > 1) {
        sl_walking *walking = run->scratch->walking;
        query.count *= run->probes;
        if (!SL_RESERVE(walking->points, 3 * query.count + 1)) {
            return SL_FAIL_MEMORY(error);
        }
        for (size_t i = 0; i < query.count; i++) {
            place_probe(run, i / SL_PROBE_COUNT, i % SL_PROBE_COUNT, &walking->points.items[3 * i]);
        }
        query.points = walking->points.items;
    }
    return sl_world_ground(run->world, run->scratch, &query, &run->plain, error);
}

static void take_floor_columns(ground_run *run, size_t count) {
    const sl_ground_query *query = run->query;
    run->heights = sl_columns_take(run->columns, count, sizeof(float));
    run->normals = sl_columns_take_if(run->columns, query->normals, 3 * count, sizeof(float));
    if (query->ids) {
        run->floors = sl_face_columns_take(run->world, run->columns, count);
    }
    run->terrains =
        sl_columns_take_if(run->columns, query->ids && run->ff7.applies && run->world->ff7->chunks,
                           count, sizeof(uint32_t));
}

static inline void write_own_floor(const ground_run *run, size_t index, sl_floor floor) {
    const sl_world *world = run->world;
    run->heights[index] = floor.height;
    if (run->normals) {
        sl_vec3 normal = {0, 0, 0};
        if (floor.triangle != SL_NONE) {
            const sl_triangle *triangle = &world->triangles[floor.triangle];
            /* FF7's lines and points are level, at their mean height. */
            normal = sl_triangle_upness(triangle, world->description.up) > 0
                         ? sl_normalize(sl_triangle_normal(triangle))
                         : (sl_vec3){0, 1, 0};
        }
        sl_vec3_store(&run->normals[3 * index], normal);
    }
    if (run->floors.objects) {
        sl_face_columns_set(&run->floors, index,
                            sl_face_identify(world, run->scratch, floor.triangle));
    }
    if (run->terrains) {
        run->terrains[index] =
            floor.triangle == SL_NONE ? 0 : world->ff7->triangles[floor.triangle].terrain;
    }
}

static void copy_plain_floor(const ground_run *run, size_t item) {
    const sl_ground_result *plain = &run->plain;
    size_t from = item * run->probes;
    run->heights[item] = plain->heights[from];
    if (run->normals) {
        memcpy(&run->normals[3 * item], &plain->normals[3 * from], 3 * sizeof(float));
    }
    if (run->floors.objects) {
        sl_face_columns_set(&run->floors, item,
                            (sl_face_identity){plain->objects[from], plain->triangles[from],
                                               plain->surfaces[from], SL_NONE,
                                               plain->movers ? plain->movers[from] : 0});
    }
}

static sl_floor floor_of(sl_found found) {
    return (sl_floor){found.triangle == SL_NONE ? NAN : (float)found.height, found.triangle};
}

static answer ask_ff7(ground_run *run, const float point[3], sl_memory *memory) {
    if (!sl_point_is_valid(point)) {
        return (answer){SL_GROUND_INVALID, {NAN, SL_NONE}, false};
    }
    sl_found found = sl_ff7_look_up(&run->ff7, point, memory, NULL, &run->work);
    if (run->ff7.stays_level && run->probes > 1 && found.status == SL_GROUND_FOUND &&
        !sl_ff7_is_level(sl_round_down(point[1]), found.height)) {
        found.status = SL_GROUND_BLOCKED;
    }
    return (answer){found.status, floor_of(found), false};
}

static bool is_moving(const ground_run *run, size_t index) {
    int32_t object = run->plain.objects[index];
    return object == SL_MOVER || (object >= 0 && sl_object_has_left(run->world, object));
}

/* The outer probes keep to the storey that the centre was recalled on. */
static answer ask_world(ground_run *run, size_t index, const float point[3], sl_memory *memory,
                        const answer *centre) {
    const sl_ground_result *plain = &run->plain;
    answer usual = {plain->statuses[index], {plain->heights[index], SL_NONE}, true};
    if (!memory || usual.status == SL_GROUND_INVALID || (centre && centre->is_plain)) {
        return usual;
    }
    sl_floor known =
        centre
            ? sl_floor_near(run->world, &run->for_memory, point, centre->floor.height, &run->work)
            : sl_memory_recall(memory, run->world, &run->for_memory, point, &run->work);
    float level = point[run->axes.up];
    /* A lift can carry a walker over a floor that it remembers. */
    if (known.triangle == SL_NONE || (is_moving(run, index) && fabsf(usual.floor.height - level) <
                                                                   fabsf(known.height - level))) {
        return usual;
    }
    return (answer){SL_GROUND_FOUND, known, false};
}

static void note_floor(const ground_run *run, size_t item, const answer *centre,
                       sl_memory *memory) {
    size_t index = item * run->probes;
    if (run->ff7.applies) {
        if (run->statuses[item] == SL_GROUND_FOUND) {
            sl_ff7_stand_on(memory, run->world->ff7, centre->floor.triangle);
        }
    } else if (centre->is_plain && is_moving(run, index)) {
        *memory = (sl_memory){0};
    } else if (centre->status == SL_GROUND_FOUND) {
        sl_memory_note(memory,
                       centre->is_plain ? run->plain.triangles[index] : centre->floor.triangle);
    }
}

static sl_ground_status probe_around(ground_run *run, size_t item, const answer *centre,
                                     sl_memory *memory) {
    sl_ground_status verdict = centre->status;
    /* On a world map every probe changes the memory, as in the game. In a field none does. */
    sl_memory copy = memory ? *memory : (sl_memory){0};
    for (size_t probe = 0; probe < SL_PROBE_COUNT; probe++) {
        size_t index = item * SL_PROBE_COUNT + probe;
        answer found = *centre;
        float point[3];
        place_probe(run, item, probe, point);
        if (probe > 0 && run->ff7.applies) {
            sl_memory spare = copy;
            found = ask_ff7(run, point, memory && !run->world->ff7->chunks ? &spare : memory);
        } else if (probe > 0) {
            found = ask_world(run, index, point, memory, centre);
        }
        run->probe_statuses[index] = (uint8_t)found.status;
        run->probe_heights[index] = found.floor.height;
        if (verdict == SL_GROUND_FOUND && found.status != SL_GROUND_FOUND) {
            verdict = SL_GROUND_BLOCKED;
        }
    }
    return verdict;
}

static void answer_item(ground_run *run, size_t item) {
    const float *point = &run->query->points[3 * item];
    sl_memory held;
    sl_memory *memory = run->memories ? &held : NULL;
    if (memory) {
        run->stale[item] = !sl_memory_read(memory, run->world, run->query->memories, item);
    }
    answer centre = run->ff7.applies ? ask_ff7(run, point, memory)
                                     : ask_world(run, item * run->probes, point, memory, NULL);
    run->statuses[item] =
        (uint8_t)(run->probes > 1 ? probe_around(run, item, &centre, memory) : centre.status);
    if (centre.is_plain) {
        copy_plain_floor(run, item);
    } else {
        write_own_floor(run, item, centre.floor);
    }
    if (memory) {
        note_floor(run, item, &centre, memory);
        sl_memory_write(run->memories, item, run->world, memory);
    }
}

static size_t answer_packet(ground_run *run, size_t first) {
    size_t count = run->query->count - first;
    count = count < SL_MAP_FLOCK ? count : SL_MAP_FLOCK;
    sl_found founds[SL_MAP_FLOCK];
    sl_map_look_up_many(&run->ff7, &run->query->points[3 * first], count, founds, &run->work);
    for (size_t i = 0; i < count; i++) {
        run->statuses[first + i] = (uint8_t)founds[i].status;
        write_own_floor(run, first + i, floor_of(founds[i]));
    }
    return count;
}

static sl_status pick_floors(ground_run *run, sl_error *error) {
    size_t count = run->query->count;
    take_floor_columns(run, count);
    run->probe_statuses =
        sl_columns_take_if(run->columns, run->probes > 1, SL_PROBE_COUNT * count, 1);
    run->probe_heights =
        sl_columns_take_if(run->columns, run->probes > 1, SL_PROBE_COUNT * count, sizeof(float));
    run->memories = sl_columns_take_if(run->columns, remembers(run->query), SL_MEMORY_WORDS * count,
                                       sizeof(uint32_t));
    run->stale = sl_columns_take_if(run->columns, remembers(run->query), count, 1);
    if (run->columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    bool in_packets =
        run->ff7.applies && run->world->ff7->chunks && run->probes == 1 && !run->memories;
    for (size_t i = 0; i < count && run->work <= SL_MAX_QUERY_WORK;) {
        if (in_packets) {
            i += answer_packet(run, i);
        } else {
            answer_item(run, i++);
        }
    }
    return sl_check_work(run->work, error);
}

static int by_falling_height(const void *left, const void *right) {
    const sl_floor *a = left;
    const sl_floor *b = right;
    return a->height != b->height ? (a->height < b->height) - (a->height > b->height)
                                  : a->triangle - b->triangle;
}

/* Sorts the floors from `first` on, and keeps one of each height. */
static void sort_floors(sl_floor_list *floors, size_t first) {
    qsort(floors->items + first, floors->count - first, sizeof(sl_floor), by_falling_height);
    size_t kept = first;
    for (size_t i = first; i < floors->count; i++) {
        if (kept == first || floors->items[i].height != floors->items[kept - 1].height) {
            floors->items[kept++] = floors->items[i];
        }
    }
    floors->count = kept;
}

static sl_status list_floors(ground_run *run, uint32_t *firsts, sl_error *error) {
    sl_floor_list *floors = &run->scratch->walking->floors;
    floors->count = firsts[0] = 0;
    for (size_t i = 0; i < run->query->count; i++) {
        const float *point = &run->query->points[3 * i];
        run->statuses[i] = SL_GROUND_INVALID;
        if (!SL_RESERVE(*floors, floors->count + SL_FF7_MAX_FIELD_TRIANGLES)) {
            return SL_FAIL_MEMORY(error);
        }
        if (sl_point_is_valid(point)) {
            sl_ff7_look_up(&run->ff7, point, NULL, floors, &run->work);
            sort_floors(floors, firsts[i]);
            run->statuses[i] = floors->count > firsts[i] ? SL_GROUND_FOUND : SL_GROUND_NONE;
        }
        firsts[i + 1] = (uint32_t)floors->count;
        SL_TRY(sl_check_work(run->work, error));
        if (floors->count > SL_MAX_FLOORS) {
            return SL_FAIL(error, SL_LIMIT,
                           "the points have more than %d floors, which is the limit",
                           SL_MAX_FLOORS);
        }
    }
    take_floor_columns(run, floors->count);
    if (run->columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < floors->count; i++) {
        write_own_floor(run, i, floors->items[i]);
    }
    return SL_OK;
}

static sl_status check_query(const sl_ground_query *query, sl_error *error) {
    SL_TRY(sl_check_points(query->points, query->count, error));
    if (!(query->probe_radius >= 0 && query->probe_radius <= SL_MAX_COORDINATE)) {
        return SL_FAIL(error, SL_INVALID, "the probe radius is %g; it must be from 0 to 2^30",
                       query->probe_radius);
    }
    if (query->probe_radius > 0 && query->count > SL_MAX_ITEMS / SL_PROBE_COUNT) {
        return SL_FAIL(error, SL_LIMIT, "the query has %zu points; with probes the limit is %d",
                       query->count, SL_MAX_ITEMS / SL_PROBE_COUNT);
    }
    if (query->pick == SL_PICK_ALL && (query->probe_radius > 0 || remembers(query))) {
        return SL_FAIL(
            error, SL_INVALID,
            "probes and memories need one floor for each point, so the pick cannot be all");
    }
    return SL_OK;
}

sl_status sl_walker_ground(const sl_world *world, sl_scratch *scratch, const sl_ground_query *query,
                           sl_ground_result *result, sl_error *error) {
    *result = (sl_ground_result){0};
    SL_TRY(check_query(query, error));
    ground_run run = {world,
                      scratch,
                      &scratch->columns,
                      query,
                      sl_plan_axes_for(world->description.up),
                      .probes = query->probe_radius > 0 ? SL_PROBE_COUNT : 1};
    sl_ground_rules rules;
    SL_TRY(sl_ground_rules_from(&rules, world, scratch, query, error));
    SL_TRY(sl_ff7_rules_from(&run.ff7, world, query, &rules, false, error));
    run.for_memory = sl_rules_for_memory(&rules, query);
    if (!sl_walking_of(scratch)) {
        return SL_FAIL_MEMORY(error);
    }
    sl_columns_reset(&scratch->columns);
    SL_TRY(run.ff7.applies ? SL_OK : run_plain_query(&run, error));
    run.statuses = sl_columns_take(run.columns, query->count, 1);
    uint32_t *firsts = sl_columns_take_if(run.columns, query->pick == SL_PICK_ALL, query->count + 1,
                                          sizeof *firsts);
    if (scratch->columns.out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(firsts ? list_floors(&run, firsts, error) : pick_floors(&run, error));
    *result = (sl_ground_result){.count = query->count,
                                 .statuses = run.statuses,
                                 .first_floors = firsts,
                                 .floor_count = firsts ? firsts[query->count] : query->count,
                                 .heights = run.heights,
                                 .normals = run.normals,
                                 .objects = run.floors.objects,
                                 .triangles = run.floors.triangles,
                                 .surfaces = run.floors.surfaces,
                                 .movers = run.floors.movers,
                                 .probe_statuses = run.probe_statuses,
                                 .probe_heights = run.probe_heights,
                                 .memories = run.memories,
                                 .stale = run.stale,
                                 .terrains = run.terrains};
    return SL_OK;
}
