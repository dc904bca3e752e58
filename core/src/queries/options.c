#include "queries/options.h"

#include "fail.h"

typedef struct option_sets {
    sl_sparse_set shut_doors;
    sl_sparse_set ignored_objects;
    sl_sparse_set surfaces;
} option_sets;

static void free_sets(void *memory) {
    option_sets *sets = memory;
    sl_sparse_set_free(&sets->shut_doors);
    sl_sparse_set_free(&sets->ignored_objects);
    sl_sparse_set_free(&sets->surfaces);
}

static option_sets *sets_of(const sl_context *context) {
    static const sl_workspace_type type = {sizeof(option_sets), free_sets};
    return sl_scratch_workspace(context->scratch, &type);
}

sl_status sl_check_points(const float *points, size_t count, sl_error *error) {
    if (count > SL_MAX_ITEMS) {
        return SL_FAIL(error, SL_LIMIT, "the query has %zu points; the limit is %d", count,
                       SL_MAX_ITEMS);
    }
    return count > 0 && !points ? SL_FAIL(error, SL_INVALID, "the query has no points") : SL_OK;
}

sl_status sl_check_work(const sl_context *context, uint64_t steps, sl_error *error) {
    if (sl_is_too_much_work(&context->scratch->work, steps)) {
        return SL_FAIL(error, SL_LIMIT,
                       "the query looks at more than %d triangles, which is the limit; send "
                       "fewer items at once",
                       SL_MAX_QUERY_WORK);
    }
    return context->scratch->work.stop.status;
}

static sl_status add_by_name(const sl_context *context, const char *name, sl_sparse_set *portals,
                             sl_error *error) {
    const sl_world_data *world = context->world;
    size_t low = 0;
    for (size_t high = world->door_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(world->door_names[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    size_t next = low;
    for (; next < world->door_count && strcmp(world->door_names[next].name, name) == 0; next++) {
        sl_sparse_set_add(portals, (uint32_t)world->door_names[next].portal);
    }
    sl_work_add(&context->scratch->work, next - low);
    return next > low ? SL_OK : SL_FAIL(error, SL_NOT_FOUND, "there is no door \"%.200s\"", name);
}

sl_status sl_doors_find(const sl_context *context, const sl_doors *doors, sl_sparse_set *portals,
                        sl_error *error) {
    const sl_description *description = &context->world->description;
    sl_work *work = &context->scratch->work;
    if (!sl_sparse_set_reset(portals, description->portal_count)) {
        return SL_FAIL_MEMORY(error);
    }
    SL_FOR_COUNTED(i, 0, doors->portal_count, work) {
        int32_t portal = doors->portals[i];
        if (portal < 0 || portal >= (int32_t)description->portal_count) {
            return SL_FAIL(error, SL_NOT_FOUND, "there is no portal %d; the world has %zu", portal,
                           description->portal_count);
        }
        if (!(description->portals[portal].flags & SL_PORTAL_DOOR)) {
            return SL_FAIL(error, SL_INVALID, "portal %d, \"%.200s\", is not a door", portal,
                           description->portals[portal].name);
        }
        sl_sparse_set_add(portals, (uint32_t)portal);
    }
    for (size_t i = 0; i < doors->name_count && sl_work_add(work, 8); i++) {
        SL_TRY(add_by_name(context, doors->names[i] ? doors->names[i] : "", portals, error));
    }
    return work->stop.status;
}

sl_status sl_doors_find_shut(const sl_context *context, const sl_doors *doors,
                             const sl_sparse_set **portals, sl_error *error) {
    option_sets *sets = sets_of(context);
    if (!sets) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(sl_doors_find(context, doors, &sets->shut_doors, error));
    SL_FOR_COUNTED(i, 0, context->state->shut_doors.count, &context->scratch->work) {
        sl_sparse_set_add(&sets->shut_doors, (uint32_t)context->state->shut_doors.items[i]);
    }
    *portals = &sets->shut_doors;
    return context->scratch->work.stop.status;
}

sl_status sl_filter_prepare(const sl_context *context, sl_filter *filter, const sl_doors *shut,
                            const sl_objects *ignored, sl_error *error) {
    SL_TRY(sl_doors_find_shut(context, shut, &filter->shut_doors, error));
    filter->shut_doors = filter->shut_doors->members.count > 0 ? filter->shut_doors : NULL;
    if (ignored->object_count > 0) {
        size_t total = context->world->description.object_count;
        option_sets *sets = sets_of(context);
        if (!sets || !sl_sparse_set_reset(&sets->ignored_objects, total)) {
            return SL_FAIL_MEMORY(error);
        }
        SL_FOR_COUNTED(i, 0, ignored->object_count, &context->scratch->work) {
            if ((size_t)ignored->objects[i] < total) {
                sl_sparse_set_add(&sets->ignored_objects, (uint32_t)ignored->objects[i]);
            }
        }
        filter->ignored_objects = &sets->ignored_objects;
    }
    if (ignored->mover_count > 0) {
        uint64_t *ids =
            sl_columns_take(&context->scratch->columns, ignored->mover_count, sizeof *ids);
        if (!ids) {
            return SL_FAIL_MEMORY(error);
        }
        sl_work_add(&context->scratch->work, ignored->mover_count);
        memcpy(ids, ignored->movers, ignored->mover_count * sizeof *ids);
        sl_sort_ids(ids, ignored->mover_count);
        filter->ignored_movers = ids;
        filter->ignored_mover_count = ignored->mover_count;
    }
    return SL_OK;
}

sl_status sl_bodies_take(sl_bodies *bodies, const sl_objects *given, size_t count,
                         const char *items, const char *purpose, sl_error *error) {
    *bodies = (sl_bodies){given->object_count ? given->objects : NULL,
                          given->mover_count ? given->movers : NULL, 1};
    bool objects_fit = given->object_count == 0 || given->object_count == count;
    if (!objects_fit || (given->mover_count != 0 && given->mover_count != count)) {
        return SL_FAIL(error, SL_INVALID, "the query has %zu %s, but %zu %s %s", count, items,
                       objects_fit ? given->mover_count : given->object_count,
                       objects_fit ? "movers" : "objects", purpose);
    }
    return SL_OK;
}

static sl_status choose_surfaces(const sl_context *context, const sl_ground_query *query,
                                 sl_ground_rules *rules, sl_error *error) {
    size_t total = context->world->description.surface_count;
    option_sets *sets = sets_of(context);
    if (!sets || !sl_sparse_set_reset(&sets->surfaces, total)) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < query->surface_count; i++) {
        if (query->surfaces[i] < 0 || query->surfaces[i] >= (int32_t)total) {
            return SL_FAIL(error, SL_NOT_FOUND, "there is no surface %d; the world has %zu",
                           query->surfaces[i], total);
        }
        sl_sparse_set_add(&sets->surfaces, (uint32_t)query->surfaces[i]);
    }
    rules->surfaces = &sets->surfaces;
    return SL_OK;
}

sl_status sl_ground_rules_from(const sl_context *context, sl_ground_rules *rules,
                               const sl_ground_query *query, sl_error *error) {
    if ((unsigned)query->pick > SL_PICK_ALL) {
        return SL_FAIL(error, SL_UNSUPPORTED, "pick %d is unknown", (int)query->pick);
    }
    double default_above = query->pick == SL_PICK_HIGHEST ? 0 : INFINITY;
    double slope = query->max_slope_degrees.set ? query->max_slope_degrees.value : 90;
    *rules = (sl_ground_rules){
        .pick = query->pick,
        .above = query->above.set ? query->above.value : default_above,
        .below = query->below.set ? query->below.value : INFINITY,
        .tolerance = query->above.set ? 0 : context->world->description.tolerance,
        .layers = sl_layers_or_all(query->layers),
    };
    if (!(rules->above >= 0 && rules->below >= 0)) {
        return SL_FAIL(error, SL_INVALID, "above is %g and below is %g; each must be at least 0",
                       rules->above, rules->below);
    }
    if (!(slope >= 0 && slope <= 90)) {
        return SL_FAIL(error, SL_INVALID, "the slope limit is %g; it must be from 0 to 90 degrees",
                       slope);
    }
    /* The allowance lets a slope of exactly the limit through. */
    rules->min_up = slope < 90 ? cos(slope * SL_RADIANS_PER_DEGREE) - 0x1p-40 : 0;
    return query->surface_count > 0 ? choose_surfaces(context, query, rules, error) : SL_OK;
}
