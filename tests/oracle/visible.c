/* Visibility as the NeL engine does it: polygons in space, clipped by a pyramid of planes. */
#include "oracle/points.h"

#include <stdlib.h>

enum {
    MAX_CORNERS = 96,
    NOWHERE = -2,
};

/* Relative to the eye. Inside is where the side's normal points. */
typedef struct pyramid {
    oracle_point sides[MAX_CORNERS];
    size_t count;
} pyramid;

typedef struct path {
    int32_t cluster;
    const struct path *before;
} path;

typedef struct walker {
    const oracle *reference;
    const oracle_camera *camera;
    const bool *shut;
    oracle_seen *seen;
} walker;

oracle_camera oracle_camera_from(const sl_camera *camera, sl_axis up) {
    oracle_point sky = size_of(camera->up, 3) > 0
                           ? point_at(camera->up)
                           : (oracle_point){0, up == SL_AXIS_Y, up == SL_AXIS_Z};
    oracle_camera made = {
        .eye = point_at(camera->eye),
        .forward = unit(point_at(camera->forward)),
        .half_width = camera->fov_degrees.set ? tan(camera->fov_degrees.value * acos(0) / 180) : 1,
        .near = camera->near_distance,
        .far = camera->far_distance.set ? camera->far_distance.value : INFINITY,
    };
    made.half_height = made.half_width / (camera->aspect.set ? camera->aspect.value : 16.0 / 9);
    made.up = unit(minus(sky, times(inner(sky, made.forward), made.forward)));
    made.right = outer(made.forward, made.up);
    return made;
}

oracle_point oracle_direction(const oracle_camera *camera, double x, double y) {
    return plus(camera->forward, plus(times(x * camera->half_width, camera->right),
                                      times(y * camera->half_height, camera->up)));
}

static size_t clip(oracle_point *kept, const oracle_point *corners, size_t count,
                   oracle_point normal, double offset) {
    size_t written = 0;
    double before = inner(normal, corners[count - 1]) + offset;
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        double now = inner(normal, corners[i]) + offset;
        if (written + 2 > MAX_CORNERS) {
            abort();
        }
        if ((before > 0) != (now > 0)) {
            kept[written++] = plus(
                corners[last], times(before / (before - now), minus(corners[i], corners[last])));
        }
        if (now > 0) {
            kept[written++] = corners[i];
        }
        before = now;
    }
    return written;
}

static oracle_point area_of(const oracle_point *corners, size_t count) {
    oracle_point sum = {0, 0, 0};
    for (size_t i = 2; i < count; i++) {
        sum = plus(sum, outer(minus(corners[i - 1], corners[0]), minus(corners[i], corners[0])));
    }
    return sum;
}

/* Corners that coincide would give a plane of pure rounding, so they give none. */
static void span_pyramid(pyramid *view, const oracle_point *corners, size_t count) {
    double sign = inner(area_of(corners, count), corners[0]) > 0 ? 1 : -1;
    view->count = 0;
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        oracle_point edge = minus(corners[i], corners[last]);
        if (inner(edge, edge) > 1e-18 * inner(corners[i], corners[i])) {
            view->sides[view->count++] = times(sign, outer(corners[i], edge));
        }
    }
}

static bool is_thin(const oracle_camera *camera, const oracle_point *corners, size_t count) {
    double crack = camera->crack;
    oracle_point place = plus(camera->eye, corners[0]);
    oracle_point area = area_of(corners, count);
    oracle_point across = minus(corners[count / 2], corners[0]);
    oracle_point along = minus(corners[count - 1], corners[1]);
    /* The second term is for what the clipping's own rounding leaves along a shared edge. */
    double width_squared = crack * crack + 1e-20 * inner(corners[0], corners[0]);
    double length_squared = inner(across, across) + inner(along, along);
    /* On a portal that is seen edge-on, a crack of two float steps falls much wider. */
    return inner(area, area) <= width_squared * length_squared ||
           (crack > 0 && fabs(inner(area, unit(corners[0]))) <=
                             0x1p-22 * sqrt(inner(place, place) * length_squared));
}

static bool narrow(const oracle_camera *camera, const oracle_portal *portal, const pyramid *view,
                   pyramid *narrowed) {
    oracle_point corners[2][MAX_CORNERS];
    size_t count = portal->corner_count;
    int current = 0;
    for (size_t i = 0; i < count; i++) {
        corners[0][i] = minus(portal->corners[i], camera->eye);
    }
    if (count >= 3 && camera->far < INFINITY) {
        count = clip(corners[1], corners[0], count, times(-1, camera->forward), camera->far);
        current = 1;
    }
    for (size_t i = 0; i < view->count && count >= 3; i++, current = !current) {
        count = clip(corners[!current], corners[current], count, view->sides[i], 0);
    }
    if (count < 3) {
        return false;
    }
    if (is_thin(camera, corners[current], count)) {
        return false;
    }
    span_pyramid(narrowed, corners[current], count);
    return narrowed->count >= 3;
}

static bool shows(const oracle_camera *camera, const pyramid *view, const sl_box *box) {
    oracle_point center =
        minus(times(0.5, plus(point_at(box->min), point_at(box->max))), camera->eye);
    oracle_point half = times(0.5, minus(point_at(box->max), point_at(box->min)));
    for (size_t i = 0; i <= view->count; i++) {
        oracle_point n = i < view->count ? view->sides[i] : camera->forward;
        double reach = fabs(n.x) * half.x + fabs(n.y) * half.y + fabs(n.z) * half.z;
        double middle = inner(n, center);
        if (i < view->count ? middle + reach < 0
                            : middle + reach < camera->near || middle - reach > camera->far) {
            return false;
        }
    }
    return true;
}

static bool faces(const oracle *reference, int32_t index, int32_t porch, oracle_point eye) {
    const oracle_portal *portal = &reference->portals[index];
    oracle_point normal = area_of(portal->corners, portal->corner_count);
    if (!(reference->scene->portals[index].flags & SL_PORTAL_KEEP_WINDING)) {
        oracle_point inside = times(1.0 / (double)portal->corner_count, portal->corners[0]);
        for (size_t i = 1; i < portal->corner_count; i++) {
            inside = plus(inside, times(1.0 / (double)portal->corner_count, portal->corners[i]));
        }
        bool porch_in_front =
            oracle_holds(reference, porch, plus(inside, times(0.1, unit(normal))));
        normal = times(porch_in_front ? 1 : -1, normal);
    }
    return inner(normal, minus(eye, portal->corners[0])) > 0;
}

static void visit(const walker *walk, int32_t cluster, const path *before, const pyramid *view) {
    const oracle *reference = walk->reference;
    const sl_cluster *clusters = reference->scene->clusters;
    for (const path *step = before; step; step = step->before) {
        if (step->cluster == cluster) {
            return;
        }
    }
    const path here = {cluster, before};
    walk->seen->clusters[cluster + 1] = true;
    walk->seen->visits++;
    const oracle_list *objects = &reference->objects_of[cluster + 1];
    for (size_t i = 0; walk->seen->objects && i < objects->count; i++) {
        bool *visible = &walk->seen->objects[objects->items[i]];
        *visible =
            *visible || shows(walk->camera, view, &reference->object_bounds[objects->items[i]]);
    }
    bool from_parent = before && before->cluster == SL_OUTDOORS;
    const oracle_list *portals = &reference->portals_of[cluster + 1];
    for (size_t i = 0; i < portals->count; i++) {
        int32_t index = portals->items[i];
        const oracle_portal *portal = &reference->portals[index];
        int32_t other = portal->clusters[portal->clusters[0] == cluster];
        pyramid narrowed;
        if (other != (before ? before->cluster : NOWHERE) && !(walk->shut && walk->shut[index]) &&
            (!from_parent || faces(reference, index, cluster, walk->camera->eye)) &&
            narrow(walk->camera, portal, view, &narrowed)) {
            visit(walk, other, &here, &narrowed);
        }
    }
    if (cluster != SL_OUTDOORS && (clusters[cluster].flags & SL_CLUSTER_PARENT_VISIBLE)) {
        visit(walk, SL_OUTDOORS, &here, view);
    }
    for (int32_t i = 0; cluster == SL_OUTDOORS && i < (int32_t)reference->scene->cluster_count;
         i++) {
        if (clusters[i].flags & SL_CLUSTER_VISIBLE_FROM_PARENT) {
            visit(walk, i, &here, view);
        }
    }
}

size_t oracle_start(const oracle *reference, oracle_point eye,
                    int32_t clusters[ORACLE_MAX_STARTS]) {
    size_t count = 0;
    clusters[0] = SL_OUTDOORS;
    for (int32_t i = 0; i < (int32_t)reference->scene->cluster_count && count < ORACLE_MAX_STARTS;
         i++) {
        if (oracle_holds(reference, i, eye)) {
            clusters[count++] = i;
        }
    }
    return count > 0 ? count : 1;
}

void oracle_traverse(const oracle *reference, const oracle_camera *camera, int32_t start,
                     const bool *shut, oracle_seen *seen) {
    const oracle_point screen[] = {oracle_direction(camera, -1, -1),
                                   oracle_direction(camera, 1, -1), oracle_direction(camera, 1, 1),
                                   oracle_direction(camera, -1, 1)};
    pyramid view;
    span_pyramid(&view, screen, 4);
    visit(&(walker){reference, camera, shut, seen}, start, NULL, &view);
}

/* How far along the ray it passes through the portal, or NaN. */
static double distance_through(const oracle_portal *portal, oracle_point eye,
                               oracle_point direction) {
    size_t left = 0;
    size_t right = 0;
    for (size_t i = 0, last = portal->corner_count - 1; i < portal->corner_count; last = i++) {
        double turn = inner(
            direction, outer(minus(portal->corners[last], eye), minus(portal->corners[i], eye)));
        left += turn > 0;
        right += turn < 0;
    }
    if ((left > 0) == (right > 0)) {
        return NAN;
    }
    oracle_point normal = area_of(portal->corners, portal->corner_count);
    return inner(normal, minus(portal->corners[0], eye)) / inner(normal, direction);
}

static void follow(const oracle *reference, oracle_point eye, oracle_point direction,
                   int32_t cluster, double entered, oracle_seen *seen) {
    seen->clusters[cluster + 1] = true;
    const oracle_list *portals = &reference->portals_of[cluster + 1];
    for (size_t i = 0; i < portals->count; i++) {
        const oracle_portal *portal = &reference->portals[portals->items[i]];
        double distance = distance_through(portal, eye, direction);
        if (distance > entered) {
            follow(reference, eye, direction, portal->clusters[portal->clusters[0] == cluster],
                   distance, seen);
        }
    }
}

void oracle_trace(const oracle *reference, oracle_point eye, oracle_point direction, int32_t start,
                  oracle_seen *seen) {
    follow(reference, eye, direction, start, 0, seen);
}

void oracle_look(const oracle *reference, const sl_camera *camera, double crack,
                 const int32_t *starts, size_t start_count, const bool *shut, oracle_seen *seen) {
    bool all_round = camera->kind == SL_CAMERA_ALL_ROUND;
    for (int i = 0; i < (all_round ? 6 : 1); i++) {
        sl_camera face = {.eye = {camera->eye[0], camera->eye[1], camera->eye[2]},
                          .aspect = {true, 1}};
        face.forward[i % 3] = i < 3 ? 1 : -1;
        face.up[(i + 1) % 3] = 1;
        oracle_camera made = oracle_camera_from(all_round ? &face : camera, reference->scene->up);
        made.crack = crack;
        for (size_t j = 0; j < start_count; j++) {
            oracle_traverse(reference, &made, starts[j], shut, seen);
        }
    }
}
