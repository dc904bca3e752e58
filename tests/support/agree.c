#include "support/agree.h"

#include "oracle/points.h"

#include "support/check.h"

#include <math.h>

bool lists(const int32_t *items, size_t count, int32_t item) {
    for (size_t i = 0; i < count; i++) {
        if (items[i] == item) {
            return true;
        }
    }
    return false;
}

static bool *shut_flags(const oracle *reference, const sl_doors *doors) {
    bool *shut = calloc(reference->scene->portal_count + 1, sizeof *shut);
    require(shut);
    for (size_t i = 0; i < doors->portal_count; i++) {
        shut[doors->portals[i]] = true;
    }
    return shut;
}

static void assert_normal(const float normal[3], const oracle_triangle *triangle, double sign) {
    oracle_point expected = oracle_normal(triangle);
    assert_near(normal[0], sign * expected.x, 1e-6);
    assert_near(normal[1], sign * expected.y, 1e-6);
    assert_near(normal[2], sign * expected.z, 1e-6);
}

static void assert_hit(const oracle *reference, const sl_sight_result *result, size_t i,
                       oracle_hit hit) {
    if (!hit.triangle) {
        assert_true(isnan(result->fractions[i]));
        assert_int_equal(result->triangles[i], SL_NONE);
        assert_int_equal(result->doors[i], SL_NONE);
        return;
    }
    assert_near(result->fractions[i], hit.fraction, hit.fraction * 0x1p-22);
    assert_int_equal(result->objects[i], hit.triangle->object);
    assert_int_equal(result->surfaces[i], hit.triangle->surface);
    assert_int_equal(result->doors[i], hit.triangle->door);
    assert_int_equal(result->triangles[i],
                     hit.triangle->door == SL_NONE ? hit.triangle - reference->triangles : SL_NONE);
    assert_normal(&result->normals[3 * i], hit.triangle, hit.from_front ? 1 : -1);
}

size_t assert_sight_agrees(const oracle *reference, const sl_sight_query *query,
                           const sl_sight_result *result) {
    bool *shut = shut_flags(reference, &query->shut);
    bool all_pairs = query->form == SL_SIGHT_ALL_PAIRS;
    size_t count = query->count;
    size_t blocked = 0;
    assert_int_equal(result->count, count);
    for (size_t line = 0; line < (all_pairs ? count * count : count); line++) {
        size_t j = line % count;
        size_t i = all_pairs ? line / count : query->form == SL_SIGHT_PAIRS ? j : 0;
        const float *from = &query->origins[3 * i];
        const float *to = &(all_pairs ? query->origins : query->targets)[3 * j];
        oracle_hit hit =
            oracle_sight(reference, from, to, query->layers.set ? query->layers.value : ~0U, shut);
        if (all_pairs ? (result->matrix[i * result->row_bytes + j / 8] >> j % 8 & 1) !=
                            (hit.status == SL_SIGHT_CLEAR)
                      : result->statuses[j] != hit.status) {
            fail_msg("(%a, %a, %a) to (%a, %a, %a) should have status %d", from[0], from[1],
                     from[2], to[0], to[1], to[2], hit.status);
        }
        if (query->hits) {
            assert_hit(reference, result, j, hit);
        }
        blocked += hit.status == SL_SIGHT_BLOCKED;
    }
    free(shut);
    return blocked;
}

static void assert_floor(const oracle *reference, const sl_ground_result *result, size_t index,
                         oracle_floor expected) {
    const oracle_triangle *triangle = &reference->triangles[expected.triangle];
    int up = reference->scene->up == SL_AXIS_Y ? 1 : 2;
    double size = fmaxf(fabsf(triangle->bounds.min[up]), fabsf(triangle->bounds.max[up]));
    assert_near(result->heights[index], expected.height, oracle_slack(size) / 4);
    if (result->triangles) {
        assert_int_equal(result->triangles[index], expected.triangle);
        assert_int_equal(result->objects[index], triangle->object);
        assert_int_equal(result->surfaces[index], triangle->surface);
    }
    if (result->normals) {
        assert_normal(&result->normals[3 * index], triangle, 1);
    }
}

size_t assert_ground_agrees(const oracle *reference, const sl_ground_query *query,
                            const sl_ground_result *result) {
    size_t found = 0;
    assert_int_equal(result->count, query->count);
    assert_int_equal(result->triangles != NULL, query->ids && result->heights);
    for (size_t i = 0; i < query->count; i++) {
        const float *point = &query->points[3 * i];
        oracle_floor floors[ORACLE_MAX_FLOORS];
        bool valid = oracle_is_valid(point);
        size_t count = valid ? oracle_ground(reference, query, point, floors) : 0;
        int status = !valid ? SL_GROUND_INVALID : count > 0 ? SL_GROUND_FOUND : SL_GROUND_NONE;
        if (result->statuses[i] != status) {
            fail_msg("(%a, %a, %a) should have status %d", point[0], point[1], point[2], status);
        }
        size_t first = query->pick == SL_PICK_ALL ? result->first_floors[i] : i;
        if (query->pick == SL_PICK_ALL) {
            assert_int_equal(result->first_floors[i + 1] - first, count);
        } else if (count == 0) {
            assert_true(isnan(result->heights[i]));
        }
        for (size_t j = 0; j < count; j++) {
            assert_floor(reference, result, first + j, floors[j]);
        }
        found += count > 0;
    }
    return found;
}

/* The flags start at the index `first`. Returns how many are allowed. */
static size_t assert_list(const char *kind, const int32_t *items, size_t count,
                          const bool *required, const bool *allowed, int32_t first, size_t limit,
                          bool exact) {
    size_t next = 0;
    size_t allowed_count = 0;
    for (int32_t index = first; index < (int32_t)limit; index++) {
        bool listed = next < count && items[next] == index;
        if (listed ? exact && !allowed[index - first] : required[index - first]) {
            fail_msg("%s %d should be %s", kind, index, listed ? "hidden" : "visible");
        }
        next += listed;
        allowed_count += allowed[index - first];
    }
    assert_int_equal(next, count);
    return allowed_count;
}

size_t assert_visible_agrees(const oracle *reference, const sl_visible_query *query,
                             const sl_visible_result *result, bool objects_are_points) {
    const sl_scene *scene = reference->scene;
    int32_t starts[ORACLE_MAX_STARTS];
    size_t start_count = oracle_start(reference, point_at(query->camera.eye), starts);
    assert_int_equal(result->start_cluster_count, start_count);
    assert_memory_equal(result->start_clusters, starts, start_count * sizeof *starts);

    /* Rounding corners to floats leaves cracks between portals that share an edge. What shows only
     * through those may go either way. */
    bool *shut = shut_flags(reference, &query->shut);
    oracle_seen seen[2];
    for (int strict = 0; strict < 2; strict++) {
        seen[strict] = (oracle_seen){calloc(scene->cluster_count + 1, sizeof(bool)),
                                     calloc(scene->object_count + 1, sizeof(bool)), 0};
        require(seen[strict].clusters && seen[strict].objects);
        oracle_look(reference, &query->camera, strict ? SL_DEFAULT_TOLERANCE : 0, starts,
                    start_count, shut, &seen[strict]);
    }
    /* An eye within the tolerance of a portal is given the whole view on both sides. */
    bool exact = !result->widened && start_count == 1;
    size_t reached =
        assert_list("cluster", result->clusters, result->cluster_count, seen[1].clusters,
                    seen[0].clusters, SL_OUTDOORS, scene->cluster_count, exact);
    if (objects_are_points) {
        assert_list("object", result->objects, result->object_count, seen[1].objects,
                    seen[0].objects, 0, scene->object_count, exact);
    }
    for (int strict = 0; strict < 2; strict++) {
        free(seen[strict].clusters);
        free(seen[strict].objects);
    }
    free(shut);
    return reached;
}
