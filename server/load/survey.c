#include "survey.h"

#include "fail.h"

#include <stdlib.h>

#define MAX_SLOPE_DEGREES 50

double sl_survey_diagonal(const sl_box *box) {
    return sl_length(sl_sub(sl_vec3_load(box->max), sl_vec3_load(box->min)));
}

sl_status sl_survey_open(sl_survey *survey, const sl_world *world) {
    const sl_description *description = sl_world_describe(world);
    bool y_is_up = description->up == SL_AXIS_Y;
    *survey = (sl_survey){
        .world = world,
        .description = description,
        .up_axis = y_is_up ? 1 : 2,
        .up = {0, y_is_up, !y_is_up},
        .diagonal = sl_survey_diagonal(&description->bounds),
    };
    size_t *firsts = survey->first_triangles =
        calloc(description->object_count + 1, sizeof *firsts);
    if (!firsts) {
        return SL_FAIL_MEMORY(&survey->error);
    }
    for (size_t i = 0; i < description->object_count; i++) {
        firsts[i + 1] = firsts[i] + description->objects[i].triangle_count;
    }
    SL_TRY(sl_scratch_create(SL_VECTOR_AUTO, &survey->scratch, &survey->error));
    SL_TRY(sl_scratch_create(SL_VECTOR_AUTO, &survey->view_scratch, &survey->error));
    SL_TRY(sl_scratch_create(SL_VECTOR_AUTO, &survey->shapes_scratch, &survey->error));
    return sl_world_shapes(world, survey->shapes_scratch, &survey->shapes, &survey->error);
}

void sl_survey_close(sl_survey *survey) {
    free(survey->first_triangles);
    sl_scratch_destroy(survey->scratch);
    sl_scratch_destroy(survey->view_scratch);
    sl_scratch_destroy(survey->shapes_scratch);
}

uint64_t sl_survey_work(const sl_survey *survey) {
    return survey->work + sl_scratch_steps(survey->scratch) +
           sl_scratch_steps(survey->view_scratch);
}

/* Knuth's linear congruential generator, of which only the high bits are used. */
double sl_survey_random(sl_survey *survey, double low, double high) {
    survey->random = survey->random * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(survey->random >> 32) * 0x1p-32;
}

size_t sl_survey_random_index(sl_survey *survey, size_t count) {
    return (size_t)sl_survey_random(survey, 0, (double)count);
}

sl_vec3 sl_survey_random_point(sl_survey *survey, const sl_box *box) {
    float point[3];
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = (float)sl_survey_random(survey, box->min[axis], box->max[axis]);
    }
    return sl_vec3_load(point);
}

sl_vec3 sl_survey_heading(const sl_survey *survey, double angle) {
    sl_vec3 east = {1, 0, 0};
    return sl_add(sl_scale(east, cos(angle)), sl_scale(sl_cross(survey->up, east), sin(angle)));
}

/* Counts a query, and gives the place for its error. */
static sl_error *ask(sl_survey *survey) {
    survey->work++;
    return survey->error.status == SL_OK ? &survey->error : NULL;
}

sl_survey_hit sl_survey_cast(sl_survey *survey, sl_vec3 origin, sl_vec3 target) {
    float ends[2][3];
    sl_vec3_store(ends[0], origin);
    sl_vec3_store(ends[1], target);
    sl_sight_query query = {.origins = ends[0], .targets = ends[1], .count = 1, .hits = true};
    sl_sight_result result;
    if (sl_world_sight(survey->world, survey->scratch, &query, &result, ask(survey)) != SL_OK ||
        result.statuses[0] != SL_SIGHT_BLOCKED) {
        return (sl_survey_hit){target, SL_NONE, SL_NONE};
    }
    return (sl_survey_hit){sl_lerp(origin, target, result.fractions[0]), result.objects[0],
                           result.object_triangles[0]};
}

sl_survey_hit sl_survey_cast_ray(sl_survey *survey, sl_vec3 origin, sl_vec3 direction) {
    return sl_survey_cast(survey, origin, sl_add(origin, sl_scale(direction, survey->diagonal)));
}

void sl_survey_triangle(sl_survey *survey, int32_t object, int32_t triangle, sl_vec3 corners[3]) {
    sl_triangles_query query = {.first = survey->first_triangles[object] + (size_t)triangle,
                                .count = 1};
    sl_triangles_result result;
    bool found =
        sl_world_triangles(survey->world, survey->scratch, &query, &result, ask(survey)) == SL_OK;
    for (int i = 0; i < 3; i++) {
        corners[i] = found ? sl_vec3_load(result.vertices + 3 * i) : (sl_vec3){0, 0, 0};
    }
}

bool sl_survey_drop(sl_survey *survey, sl_vec3 *point, double below, double radius) {
    float at[3];
    sl_vec3_store(at, *point);
    sl_ground_query query = {.points = at,
                             .count = 1,
                             .above = {true, 0},
                             .below = {true, (float)below},
                             .max_slope_degrees = {true, MAX_SLOPE_DEGREES},
                             .probe_radius = (float)radius};
    sl_ground_result result;
    if (sl_world_ground(survey->world, survey->scratch, &query, &result, ask(survey)) != SL_OK ||
        result.statuses[0] != SL_GROUND_FOUND) {
        return false;
    }
    at[survey->up_axis] = result.heights[0];
    *point = sl_vec3_load(at);
    return true;
}

static sl_plane plane_at(const sl_survey *survey, size_t index) {
    const double *plane = survey->shapes.planes + 4 * index;
    return (sl_plane){{plane[0], plane[1], plane[2]}, plane[3]};
}

bool sl_survey_cluster_holds(const sl_survey *survey, int32_t cluster, sl_vec3 point,
                             double margin) {
    const uint32_t *first = survey->shapes.first_planes + cluster;
    for (size_t i = first[0]; i < first[1]; i++) {
        if (sl_plane_distance(plane_at(survey, i), point) > margin) {
            return false;
        }
    }
    return first[0] < first[1];
}

bool sl_survey_cluster_span(const sl_survey *survey, int32_t cluster, sl_vec3 origin,
                            sl_vec3 direction, double span[2]) {
    const uint32_t *first = survey->shapes.first_planes + cluster;
    span[0] = -INFINITY;
    span[1] = INFINITY;
    for (size_t i = first[0]; i < first[1]; i++) {
        double distance = sl_plane_distance(plane_at(survey, i), origin);
        double rate = sl_dot(plane_at(survey, i).normal, direction);
        if (rate < 0) {
            span[0] = sl_max(span[0], -distance / rate);
        } else if (rate > 0) {
            span[1] = sl_min(span[1], -distance / rate);
        } else if (distance > 0) {
            return false;
        }
    }
    return span[0] < span[1];
}

size_t sl_survey_locate(sl_survey *survey, sl_vec3 point, const int32_t **clusters) {
    static const int32_t outdoors = SL_OUTDOORS;
    float at[3];
    sl_vec3_store(at, point);
    sl_locate_query query = {.points = at, .count = 1};
    sl_locate_result result;
    if (sl_world_locate(survey->world, survey->scratch, &query, &result, ask(survey)) != SL_OK ||
        result.statuses[0] == SL_LOCATE_INVALID) {
        *clusters = &outdoors;
        return 1;
    }
    *clusters = result.clusters;
    return result.first_clusters[1];
}

sl_visible_result sl_survey_look(sl_survey *survey, const sl_camera *camera) {
    sl_visible_query query = {.camera = *camera};
    sl_visible_result result;
    if (sl_world_visible(survey->world, survey->view_scratch, &query, &result, ask(survey)) !=
        SL_OK) {
        return (sl_visible_result){0};
    }
    return result;
}
