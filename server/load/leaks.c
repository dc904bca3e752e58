/* Lines are cast from standing places: in random directions, just past the edges of portals, and
 * at objects. Each is compared with what a very narrow camera sees along it. */
#include "leaks.h"

#include "load/standing.h"

#include <stdlib.h>

enum {
    MAX_WORK = 1 << 26,
    /* A round casts one line for each cluster with a standing place. */
    ROUNDS = 2048,
    MIN_LINES = 1 << 16,
    OBJECT_CHOICES = 16,
    WITNESSES = 8, /* Places in a cluster that are asked whether they see a point. */
    BISECTIONS = 24,
    MIN_COMPILED_PORTALS = 8,
};

#define LINE_FOV_DEGREES 0.05F
/* As a fraction of the eye height, about 1 cm. A line must have this much room on every side, so
 * that cracks between meshes are no leaks. */
#define CLEARANCE 0.005

typedef struct leak_search {
    sl_survey survey;
    sl_standing standing;
    double clearance;
    bool is_compiled;
    sl_leaks *leaks;
} leak_search;

/* A clear line, with what the portals admit along it. */
typedef struct sight_line {
    sl_vec3 eye;
    sl_vec3 direction;
    sl_survey_hit hit;
    sl_vec3 end; /* Just short of the hit, and so in open air. */
    sl_visible_result view;
} sight_line;

static int compare_indices(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

static bool lists(const int32_t *sorted, size_t count, int32_t index) {
    return count > 0 && bsearch(&index, sorted, count, sizeof index, compare_indices);
}

static sight_line make_line(const leak_search *search, sl_vec3 eye, sl_survey_hit hit) {
    sl_vec3 direction = sl_normalize(sl_sub(hit.point, eye));
    return (sight_line){.eye = eye,
                        .direction = direction,
                        .hit = hit,
                        .end = sl_sub(hit.point, sl_scale(direction, 4 * search->clearance))};
}

static void look_along(leak_search *search, sight_line *line) {
    sl_camera camera = {.fov_degrees = {true, LINE_FOV_DEGREES}, .aspect = {true, 1}};
    sl_vec3_store(camera.eye, line->eye);
    sl_vec3_store(camera.forward, line->direction);
    line->view = sl_survey_look(&search->survey, &camera);
}

/* Whether the view reaches a cluster that holds the point. Gives that cluster, or else another. */
static bool reaches(leak_search *search, const sight_line *line, sl_vec3 point, int32_t *cluster) {
    const int32_t *clusters;
    size_t count = sl_survey_locate(&search->survey, point, &clusters);
    for (size_t i = 0; i < count; i++) {
        *cluster = clusters[i];
        if (lists(line->view.clusters, line->view.cluster_count, *cluster)) {
            return true;
        }
    }
    return false;
}

/* The view reaches the eye but not the end, so bisection finds where it stops. */
static void find_crossing(leak_search *search, const sight_line *line, sl_leak *leak) {
    sl_vec3 near = line->eye;
    sl_vec3 far = line->end;
    for (int i = 0; i < BISECTIONS && sl_length(sl_sub(far, near)) > search->clearance / 8; i++) {
        sl_vec3 middle = sl_lerp(near, far, 0.5);
        int32_t cluster = SL_OUTDOORS;
        bool reached = reaches(search, line, middle, &cluster);
        *(reached ? &near : &far) = middle;
        *(reached ? &leak->from : &leak->to) = cluster;
    }
    leak->crossing = near;
}

/* Whether the line is in no cluster at its crossing, even if for less than the tolerance. */
static bool passes_outside(const leak_search *search, const sight_line *line, const sl_leak *leak) {
    const sl_survey *survey = &search->survey;
    double from[2];
    double to[2];
    return leak->from == SL_OUTDOORS || leak->to == SL_OUTDOORS ||
           !sl_survey_cluster_span(survey, leak->from, line->eye, line->direction, from) ||
           !sl_survey_cluster_span(survey, leak->to, line->eye, line->direction, to) ||
           to[0] - from[1] > search->clearance / 1000;
}

static bool has_clearance(leak_search *search, const sight_line *line) {
    sl_vec3 offset = sl_scale(sl_perpendicular(line->direction), search->clearance);
    for (int i = 0; i < 4; i++, offset = sl_cross(line->direction, offset)) {
        if (sl_survey_cast(&search->survey, sl_add(line->eye, offset), sl_add(line->end, offset))
                .object != SL_NONE) {
            return false;
        }
    }
    return true;
}

/* A cluster may stick out through a wall or a roof. That part is no part of its room. */
static bool is_in_room(leak_search *search, int32_t cluster, sl_vec3 point) {
    const sl_cluster_floor *floor = &search->standing.floors[cluster];
    for (size_t i = 0; i < floor->place_count && i < WITNESSES; i++) {
        sl_vec3 eye = search->standing.places.items[floor->first_place + i].eye;
        if (sl_survey_cast(&search->survey, eye, point).object == SL_NONE) {
            return true;
        }
    }
    return false;
}

static bool is_hidden_all_round(leak_search *search, sl_vec3 eye, int32_t object) {
    sl_camera camera = {.kind = SL_CAMERA_ALL_ROUND};
    sl_vec3_store(camera.eye, eye);
    sl_visible_result view = sl_survey_look(&search->survey, &camera);
    return !lists(view.objects, view.object_count, object);
}

/* Of the lines through one opening, the report gives the one that shows the fault best. */
static bool is_plainer(const leak_search *search, const sl_leak *leak, const sl_leak *known) {
    if (leak->hides_object != known->hides_object) {
        return leak->hides_object;
    }
    if (leak->eye_in_no_cluster != known->eye_in_no_cluster) {
        return leak->eye_in_no_cluster;
    }
    const sl_object_info *objects = search->survey.description->objects;
    return sl_survey_diagonal(&objects[leak->object].bounds) <
           sl_survey_diagonal(&objects[known->object].bounds);
}

static void record(leak_search *search, sl_leak leak) {
    sl_leaks *leaks = search->leaks;
    sl_leak *known = leaks->items;
    while (known < leaks->items + leaks->count &&
           !(known->from == leak.from && known->to == leak.to) &&
           !(known->from == leak.to && known->to == leak.from)) {
        known++;
    }
    if (known == leaks->items + SL_MAX_LEAKS) {
        leaks->has_more = true;
        return;
    }
    bool is_new = known == leaks->items + leaks->count;
    if (leak.hides_object && (is_new || is_plainer(search, &leak, known))) {
        leak.hides_object = is_hidden_all_round(search, leak.eye, leak.object);
    }
    if (is_new || is_plainer(search, &leak, known)) {
        leak.target = sl_standing_round(&search->standing, leak.target);
        leak.crossing = sl_standing_round(&search->standing, leak.crossing);
        *known = leak;
        leaks->count += is_new;
    }
}

static bool is_reported(const leak_search *search, int32_t object) {
    return object != SL_NONE &&
           !(search->survey.description->objects[object].flags & SL_OBJECT_HIDDEN);
}

/* Records the line if it is a leak. Returns whether it leaves the clusters with no portal, and
 * then gives the place where it does. */
static bool compare(leak_search *search, sight_line *line, sl_vec3 *exit) {
    look_along(search, line);
    if (line->view.start_cluster_count == 0) {
        return false;
    }
    int32_t object = line->hit.object;
    bool reported = is_reported(search, object);
    sl_leak leak = {
        .eye = line->eye,
        .eye_in_no_cluster = line->view.start_clusters[0] == SL_OUTDOORS,
        .object = object,
        .target = line->hit.point,
        .hides_object = reported && !lists(line->view.objects, line->view.object_count, object),
        .from = line->view.start_clusters[0],
    };
    bool reached = reaches(search, line, line->end, &leak.to);
    bool ends_outdoors = leak.to == SL_OUTDOORS;
    bool leaks = leak.hides_object ||
                 (reported && !reached && !ends_outdoors && is_in_room(search, leak.to, line->end));
    if (reached) {
        leak.from = leak.to;
    } else if (leaks || ends_outdoors) {
        find_crossing(search, line, &leak);
    }
    if (search->is_compiled && passes_outside(search, line, &leak)) {
        return false;
    }
    if (leaks && has_clearance(search, line)) {
        record(search, leak);
    }
    *exit = leak.crossing;
    return !reached && ends_outdoors;
}

static sl_survey_hit cast_through(leak_search *search, sl_vec3 eye, sl_vec3 point) {
    return sl_survey_cast_ray(&search->survey, eye, sl_normalize(sl_sub(point, eye)));
}

/* Stands somewhere past the exit, in a yard or in a room with no cluster, and looks back in. */
static void look_back(leak_search *search, int32_t cluster, const sight_line *line, sl_vec3 exit) {
    double reach = sl_min(sl_length(sl_sub(line->end, exit)), 8 * search->standing.eye_height);
    sl_vec3 beyond =
        sl_add(exit, sl_scale(line->direction, sl_survey_random(&search->survey, 0, reach)));
    sl_vec3 eye;
    if (sl_standing_under(&search->standing, &search->survey, cluster, beyond, &eye)) {
        sight_line back = make_line(search, eye, cast_through(search, eye, exit));
        if (back.hit.object != SL_NONE) {
            compare(search, &back, &exit);
        }
    }
}

static void check(leak_search *search, const sl_standing_place *place, sl_survey_hit hit) {
    sl_survey *survey = &search->survey;
    search->leaks->line_count++;
    /* Most lines stay in their cluster, which shows whatever it holds of its own system. */
    if (hit.object != SL_NONE && sl_survey_cluster_holds(survey, place->cluster, place->eye, 0) &&
        sl_survey_cluster_holds(survey, place->cluster, hit.point, 0) &&
        survey->description->objects[hit.object].system ==
            survey->description->clusters[place->cluster].system) {
        return;
    }
    if (sl_length(sl_sub(hit.point, place->eye)) < 8 * search->clearance) {
        return;
    }
    sight_line line = make_line(search, place->eye, hit);
    sl_vec3 exit;
    if (compare(search, &line, &exit)) {
        look_back(search, place->cluster, &line, exit);
    }
}

/* NULL if it has none. */
static const sl_standing_place *random_place(leak_search *search, int32_t cluster) {
    const sl_cluster_floor *floor = &search->standing.floors[cluster];
    size_t index = sl_survey_random_index(&search->survey, floor->place_count);
    return floor->place_count ? &search->standing.places.items[floor->first_place + index] : NULL;
}

/* Most openings are in walls, so directions near the level are favoured. */
static void cast_at_random(leak_search *search, const sl_standing_place *place) {
    sl_survey *survey = &search->survey;
    double rise = sl_survey_random(survey, -1, 1);
    rise *= sl_survey_random(survey, 0.2, 1);
    sl_vec3 heading =
        sl_survey_heading(survey, sl_survey_random(survey, 0, 360 * SL_RADIANS_PER_DEGREE));
    sl_vec3 direction =
        sl_add(sl_scale(heading, sqrt(1 - rise * rise)), sl_scale(survey->up, rise));
    check(search, place, sl_survey_cast_ray(survey, place->eye, direction));
}

/* Finds small objects, and those that do not stop a line. Nearer ones are likelier. */
static void cast_at_object(leak_search *search, const sl_standing_place *place) {
    sl_survey *survey = &search->survey;
    const sl_description *description = survey->description;
    int32_t nearest = 0;
    sl_vec3 target = place->eye;
    double least = INFINITY;
    for (size_t left = 1 + sl_survey_random_index(survey, OBJECT_CHOICES); left > 0; left--) {
        size_t object = sl_survey_random_index(survey, description->object_count);
        sl_vec3 point = sl_survey_random_point(survey, &description->objects[object].bounds);
        double distance = sl_length(sl_sub(point, place->eye));
        if (distance < least) {
            nearest = (int32_t)object;
            target = point;
            least = distance;
        }
    }
    const sl_object_info *info = &description->objects[nearest];
    if (info->triangle_count > 0) {
        sl_vec3 corners[3];
        size_t index = sl_survey_random_index(survey, info->triangle_count);
        sl_survey_triangle(survey, nearest, (int32_t)index, corners);
        target = sl_scale(sl_add(corners[0], sl_add(corners[1], corners[2])), 1.0 / 3);
    }
    sl_survey_hit hit = sl_survey_cast(survey, place->eye, target);
    hit.object = hit.object == SL_NONE ? nearest : hit.object;
    check(search, place, hit);
}

static size_t corner_count(const sl_survey *survey, size_t portal) {
    return survey->shapes.first_corners[portal + 1] - survey->shapes.first_corners[portal];
}

/* A random point in the portal's plane, at that distance outside one of its edges. */
static sl_vec3 point_past_edge(sl_survey *survey, size_t portal, double distance) {
    const float *corners =
        survey->shapes.corners + 3 * (size_t)survey->shapes.first_corners[portal];
    size_t count = corner_count(survey, portal);
    sl_vec3 middle = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        middle = sl_add(middle, sl_scale(sl_vec3_load(corners + 3 * i), 1 / (double)count));
    }
    size_t edge = sl_survey_random_index(survey, count);
    sl_vec3 start = sl_vec3_load(corners + 3 * edge);
    sl_vec3 end = sl_vec3_load(corners + 3 * (edge + 1 < count ? edge + 1 : 0));
    sl_vec3 along = sl_normalize(sl_sub(end, start));
    sl_vec3 outward = sl_sub(start, middle);
    outward = sl_normalize(sl_sub(outward, sl_scale(along, sl_dot(outward, along))));
    return sl_add(sl_lerp(start, end, sl_survey_random(survey, 0, 1)), sl_scale(outward, distance));
}

/* Finds a gap between a portal and its doorway that is too thin for random lines. */
static void cast_past_portal(leak_search *search, size_t portal) {
    sl_survey *survey = &search->survey;
    int32_t cluster =
        survey->description->portals[portal].clusters[sl_survey_random_index(survey, 2)];
    const sl_standing_place *place = cluster == SL_NONE ? NULL : random_place(search, cluster);
    if (place && corner_count(survey, portal) >= 3) {
        double distance = sl_survey_random(survey, 1, 4) * search->clearance;
        check(search, place,
              cast_through(search, place->eye, point_past_edge(survey, portal, distance)));
    }
}

/* A map compiler states each portal's clusters, and makes it the whole contact between them. It
 * has also ruled that whatever is in no cluster is solid, even where no triangles say so, as inside
 * a brush that is drawn but does not collide. */
static bool is_compiled(sl_survey *survey, const sl_scene *scene) {
    double tolerance = survey->description->tolerance;
    size_t partial = 0;
    for (size_t i = 0; i < scene->portal_count; i++) {
        const int32_t *clusters = survey->description->portals[i].clusters;
        if (!scene->portals[i].clusters_stated) {
            return false;
        }
        if (clusters[0] != SL_NONE && clusters[1] != SL_NONE && corner_count(survey, i) >= 3) {
            sl_vec3 point = point_past_edge(survey, i, 16 * tolerance);
            partial += sl_survey_cluster_holds(survey, clusters[0], point, tolerance) &&
                       sl_survey_cluster_holds(survey, clusters[1], point, tolerance);
        }
    }
    /* Faces that meet at a very sharp angle make a few whole portals seem partial. */
    return scene->portal_count >= MIN_COMPILED_PORTALS && partial < scene->portal_count / 8;
}

static bool can_go_on(const leak_search *search) {
    return sl_survey_work(&search->survey) < MAX_WORK && search->survey.error.status == SL_OK;
}

/* Takes the clusters in turn, so that all have had the same share if the work runs out. */
static void cast_lines(leak_search *search) {
    const sl_description *description = search->survey.description;
    const sl_standing *standing = &search->standing;
    sl_leaks *leaks = search->leaks;
    size_t next_portal = 0;
    for (size_t round = 0; round < ROUNDS || leaks->line_count < MIN_LINES; round++) {
        for (size_t i = 0; i < standing->places.count;) {
            if (!can_go_on(search)) {
                leaks->reached_limit = round < ROUNDS;
                return;
            }
            int32_t cluster = standing->places.items[i].cluster;
            i += standing->floors[cluster].place_count;
            if (round % 8 == 0) {
                cast_at_object(search, random_place(search, cluster));
            } else if (round % 8 < 3 && description->portal_count > 0) {
                cast_past_portal(search, next_portal++ % description->portal_count);
            } else {
                cast_at_random(search, random_place(search, cluster));
            }
        }
    }
}

sl_status sl_leaks_find(const sl_scene *scene, const sl_world *world, sl_leaks *leaks,
                        sl_error *error) {
    *leaks = (sl_leaks){0};
    leak_search search = {.leaks = leaks};
    if (sl_survey_open(&search.survey, world) == SL_OK) {
        search.is_compiled = is_compiled(&search.survey, scene);
        sl_standing_find(&search.standing, &search.survey, MAX_WORK / 2);
        search.clearance = CLEARANCE * search.standing.eye_height;
        leaks->place_count = search.standing.places.count;
    }
    if (leaks->place_count > 0) {
        cast_lines(&search);
    }
    sl_standing_free(&search.standing);
    sl_survey_close(&search.survey);
    if (search.survey.error.status != SL_OK && error) {
        *error = search.survey.error;
    }
    return search.survey.error.status;
}
