#include "build/build.h"

#include "accel/dynamic_tree.h"

enum {
    /* Long names are cut, so that the cause always fits in a message. */
    SHOWN_NAME_BYTES = 80,
    SHOWN_SOURCE_BYTES = 200,
    TRIANGLES_PER_RANGE = 1 << 14,
    MAX_WARNINGS = 1000,
    MAX_FAULTS = 1000,
    /* The limit on work is about a second, and then many times what real levels need for a part. */
    FREE_STEPS = 1 << 26,
    STEPS_PER_PART = 1 << 10,
};

__attribute__((format(printf, 3, 0))) static void
describe(char message[SL_ERROR_BYTES], sl_part part, const char *format, va_list arguments) {
    int length = 0;
    if (part.source && *part.source) {
        size_t bytes = strlen(part.source);
        size_t skipped = bytes > SHOWN_SOURCE_BYTES ? bytes - SHOWN_SOURCE_BYTES : 0;
        length = snprintf(message, SL_ERROR_BYTES, "%s: ", part.source + skipped);
    }
    char *rest = message + length;
    size_t room = SL_ERROR_BYTES - (size_t)length;
    if (!part.kind) {
        length = snprintf(rest, room, "the world ");
    } else if (part.name && *part.name) {
        length = snprintf(rest, room, "%s \"%.*s\" ", part.kind, SHOWN_NAME_BYTES, part.name);
    } else {
        length = snprintf(rest, room, "%s %zu ", part.kind, part.index);
    }
    vsnprintf(rest + length, room - (size_t)length, format, arguments);
}

void sl_build_blame(sl_build *build, sl_status status, sl_part part, const char *format, ...) {
    if (build->error) {
        va_list arguments;
        va_start(arguments, format);
        build->error->status = status;
        describe(build->error->message, part, format, arguments);
        va_end(arguments);
    }
}

sl_status sl_build_warn(sl_build *build, sl_part part, const char *format, ...) {
    if (build->warnings.count >= MAX_WARNINGS) {
        return SL_OK;
    }
    char message[SL_ERROR_BYTES];
    va_list arguments;
    va_start(arguments, format);
    describe(message, part, format, arguments);
    va_end(arguments);
    const char *copy = sl_pool_format(&build->world->pool, "%s", message);
    return copy && SL_PUSH(build->warnings, copy) ? SL_OK : SL_FAIL_MEMORY(build->error);
}

sl_status sl_build_go_on(sl_build *build, sl_status status, const sl_box *bounds) {
    if (status == SL_OK || status == SL_NO_MEMORY || !build->report) {
        return status;
    }
    build->report(build->report_context, build->error);
    build->first_fault = build->first_fault != SL_OK ? build->first_fault : status;
    bool known = bounds && !sl_box_is_empty(bounds);
    if (!SL_PUSH(build->faults, known ? sl_box_padded(*bounds, sl_build_tolerance(build, bounds))
                                      : sl_box_empty())) {
        return SL_FAIL_MEMORY(build->error);
    }
    return build->faults.count < MAX_FAULTS
               ? SL_OK
               : SL_REFUSE(build, SL_LIMIT, sl_build_whole(build),
                           "has %d errors, so the check stops here", MAX_FAULTS);
}

bool sl_build_is_near_fault(const sl_build *build, const sl_box *bounds, size_t fault_count) {
    for (size_t i = 0; i < fault_count; i++) {
        if (sl_boxes_touch(&build->faults.items[i], bounds)) {
            return true;
        }
    }
    return false;
}

sl_part sl_build_whole(const sl_build *build) {
    return (sl_part){.source = build->scene->source};
}

sl_status sl_build_name(sl_build *build, sl_part part, const char *name, const char **copy) {
    size_t bytes = name ? strlen(name) : 0;
    if (bytes > SL_MAX_NAME_BYTES) {
        return SL_REFUSE(build, SL_LIMIT, part, "has a name of %zu bytes; the limit is %d", bytes,
                         SL_MAX_NAME_BYTES);
    }
    *copy = bytes == 0 ? "" : sl_pool_copy(&build->world->pool, name, bytes + 1, 1);
    return *copy ? SL_OK : SL_FAIL_MEMORY(build->error);
}

sl_status sl_build_placement(sl_build *build, sl_part part, int32_t system, const double *own,
                             sl_placement *placement) {
    const sl_scene *scene = build->scene;
    size_t system_count = build->world->description.system_count;
    if (system < SL_OUTDOORS || system >= (int32_t)system_count) {
        return SL_REFUSE(build, SL_INVALID, part, "is in system %d of %zu", system, system_count);
    }
    bool declared = system != SL_OUTDOORS && scene->system_count > 0;
    *placement = sl_placement_compose(declared ? scene->systems[system].placement : NULL, own);
    for (int i = 0; i < 12; i++) {
        if (!isfinite(placement->rows[i])) {
            return SL_REFUSE(build, SL_INVALID, part, "has a placement that is not finite");
        }
    }
    return SL_OK;
}

sl_status sl_build_point(sl_build *build, sl_part part, const sl_placement *placement,
                         sl_vec3 point, float placed[3]) {
    sl_vec3 moved = sl_placement_point(placement, point);
    /* A vertex that is not finite makes every placed coordinate so. */
    if (fabs(moved.x) <= SL_MAX_COORDINATE && fabs(moved.y) <= SL_MAX_COORDINATE &&
        fabs(moved.z) <= SL_MAX_COORDINATE) {
        sl_vec3_store(placed, moved);
        return SL_OK;
    }
    if (!isfinite(point.x + point.y + point.z)) {
        return SL_REFUSE(build, SL_INVALID, part, "has a vertex that is not finite: (%g, %g, %g)",
                         point.x, point.y, point.z);
    }
    return SL_REFUSE(build, SL_LIMIT, part, "has a vertex beyond 2^30: (%g, %g, %g)", moved.x,
                     moved.y, moved.z);
}

typedef struct placing {
    sl_part part;
    const sl_mesh *mesh;
    const sl_placement *placement;
    sl_triangle *triangles;
} placing;

static sl_status place_triangles(sl_build *build, const placing *job, size_t first, size_t end,
                                 sl_triangle *triangles) {
    sl_part part = job->part;
    const sl_mesh *mesh = job->mesh;
    const sl_placement *placement = job->placement;
    bool reversed = mesh->clockwise != (sl_placement_determinant(placement) < 0);
    size_t vertex_count = mesh->vertices ? mesh->vertex_count : 0;
    for (size_t i = first; i < end; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            size_t vertex = mesh->indices ? mesh->indices[3 * i + corner] : 3 * i + corner;
            if (vertex >= vertex_count) {
                return SL_REFUSE(build, SL_INVALID, part, "uses vertex %zu of %zu in triangle %zu",
                                 vertex, vertex_count, i);
            }
            SL_TRY(sl_build_point(
                build, part, placement, sl_vec3_load(&mesh->vertices[3 * vertex]),
                triangles[i - first].vertices[reversed ? (3 - corner) % 3 : corner]));
        }
    }
    return SL_OK;
}

static bool place_quietly(void *data, size_t first, size_t end) {
    const placing *job = data;
    return place_triangles(&(sl_build){0}, job, first, end, job->triangles + first) == SL_OK;
}

bool sl_place_mesh_triangle(const sl_mesh *mesh, const sl_placement *placement, size_t index,
                            sl_triangle *triangle) {
    placing job = {.mesh = mesh, .placement = placement};
    return place_triangles(&(sl_build){0}, &job, index, index + 1, triangle) == SL_OK;
}

sl_status sl_build_triangles(sl_build *build, sl_part part, const sl_mesh *mesh,
                             const sl_placement *placement, sl_triangle *triangles) {
    placing job = {part, mesh, placement, triangles};
    size_t count = mesh->triangle_count;
    /* A fault is looked for again on one thread, so that the message names the first. */
    return count > TRIANGLES_PER_RANGE &&
                   sl_parallel_for(&build->team, count, TRIANGLES_PER_RANGE, place_quietly, &job)
               ? SL_OK
               : place_triangles(build, &job, 0, count, triangles);
}

sl_status sl_build_check_pairs(sl_build *build, const sl_pairs *pairs, bool stored,
                               const char *what) {
    if (pairs->count > SL_MAX_PAIRS) {
        return SL_REFUSE(build, SL_LIMIT, sl_build_whole(build), "passes the limit of %d %s",
                         SL_MAX_PAIRS, what);
    }
    return stored ? SL_OK : SL_FAIL_MEMORY(build->error);
}

static sl_status stop_work(void *context, sl_error *error) {
    (void)context, (void)error;
    return SL_LIMIT;
}

sl_work sl_limited_work(uint64_t steps) {
    return (sl_work){.next_checkpoint = steps, .interval = steps, .checkpoint = stop_work};
}

void sl_build_limit_work(sl_build *build) {
    const sl_scene *scene = build->scene;
    uint64_t placed = build->world->description.triangle_count;
    uint64_t parts = (placed < SL_MAX_TRIANGLES ? placed : SL_MAX_TRIANGLES) + scene->object_count +
                     scene->cluster_count + scene->portal_count;
    uint64_t limit = FREE_STEPS + STEPS_PER_PART * parts;
    build->work = sl_limited_work(limit);
}

sl_status sl_build_check_work(sl_build *build, sl_part part) {
    if (sl_work_is_stopped(&build->work)) {
        return SL_REFUSE(build, SL_LIMIT, part,
                         "passes the limit on finding what overlaps the clusters, %llu steps; too "
                         "many parts each overlap a great many clusters",
                         (unsigned long long)build->work.interval);
    }
    return SL_OK;
}

bool sl_group_pairs(sl_pool *pool, const sl_pairs *pairs, size_t owner_count, sl_lists *lists) {
    lists->starts = sl_pool_allocate(pool, owner_count + 1, sizeof *lists->starts);
    lists->items = sl_pool_allocate(pool, pairs->count, sizeof *lists->items);
    if (!lists->starts || !lists->items) {
        return false;
    }
    for (size_t i = 0; i < pairs->count; i++) {
        lists->starts[pairs->items[i].owner]++;
    }
    for (size_t owner = 0; owner < owner_count; owner++) {
        lists->starts[owner + 1] += lists->starts[owner];
    }
    for (size_t i = pairs->count; i-- > 0;) {
        lists->items[--lists->starts[pairs->items[i].owner]] = pairs->items[i].item;
    }
    return true;
}

sl_status sl_build_lists(sl_build *build, const sl_pairs *pairs, size_t owner_count,
                         sl_lists *lists) {
    return sl_group_pairs(&build->world->pool, pairs, owner_count, lists)
               ? SL_OK
               : SL_FAIL_MEMORY(build->error);
}

sl_status sl_build_box_tree(sl_build *build, const sl_box *boxes, size_t count,
                            const sl_bvh_node **nodes) {
    sl_dynamic_tree tree = {0};
    bool built = sl_dynamic_tree_build(&tree, boxes, count);
    *nodes = NULL;
    if (built && tree.count > 0) {
        *nodes = sl_pool_copy(&build->world->pool, tree.nodes.all.items, tree.nodes.all.count,
                              sizeof(sl_bvh_node));
        built = *nodes != NULL;
    }
    sl_dynamic_tree_free(&tree);
    return built ? SL_OK : SL_FAIL_MEMORY(build->error);
}

double sl_build_tolerance(const sl_build *build, const sl_box *bounds) {
    return sl_max(build->world->description.tolerance, sl_rounding_slack(sl_box_size(bounds)));
}
