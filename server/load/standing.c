#include "standing.h"

#include "fail.h"

#include <stdlib.h>

enum {
    /* Points tried for a floor. They are shared among the clusters, within these bounds. */
    SAMPLES = 1 << 15,
    MIN_SAMPLES_PER_CLUSTER = 12,
    MAX_SAMPLES_PER_CLUSTER = 256,
    MAX_MEASURED = 256, /* Clusters, and portals, that the eye height is guessed from. */
    HEADINGS = 12,
};

/* A tall person's eye is at 1.75 in a room of 2.5, and at 1.7 in a doorway of 2. */
#define EYE_PER_ROOM 0.7
#define EYE_PER_DOORWAY 0.85
#define EYE_PER_HEADROOM 0.8 /* Under something low, a person stoops. */

/* As fractions of the eye height. */
#define CROUCHED_EYE 0.5
#define STEP 0.25
#define BODY_RADIUS 0.16

#define FULL_TURN (360 * SL_RADIANS_PER_DEGREE)

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts the values. With none, it is infinite. */
static double quantile(double *values, size_t count, double fraction) {
    qsort(values, count, sizeof *values, compare_doubles);
    return count > 0 ? values[(size_t)(fraction * (double)count)] : INFINITY;
}

static double height_of(const sl_survey *survey, sl_vec3 point) {
    return sl_dot(point, survey->up);
}

static sl_vec3 raised(const sl_survey *survey, sl_vec3 point, double distance) {
    return sl_add(point, sl_scale(survey->up, distance));
}

static double headroom(sl_survey *survey, sl_vec3 point) {
    sl_survey_hit hit = sl_survey_cast_ray(survey, point, survey->up);
    return hit.object == SL_NONE ? INFINITY : height_of(survey, sl_sub(hit.point, point));
}

/* Tries random points of the cluster, and returns how many have its floor under them. */
static size_t sample_floor(sl_survey *survey, int32_t cluster, size_t tries, sl_vec3 *feet) {
    const sl_box *bounds = &survey->description->clusters[cluster].bounds;
    double bottom = bounds->min[survey->up_axis];
    /* A cluster may begin a little above its floor. */
    double lowest = bottom - (bounds->max[survey->up_axis] - bottom) / 4;
    size_t count = 0;
    for (size_t i = 0; i < tries; i++) {
        feet[count] = sl_survey_random_point(survey, bounds);
        count += sl_survey_cluster_holds(survey, cluster, feet[count], 0) &&
                 sl_survey_drop(survey, &feet[count], height_of(survey, feet[count]) - lowest, 0);
    }
    return count;
}

/* Up to the ceiling. Under the sky, up to the top of the cluster, or of its walls if all of them
 * are higher. */
static double room_height(sl_survey *survey, int32_t cluster, sl_vec3 feet) {
    double ceiling = headroom(survey, feet);
    if (isfinite(ceiling)) {
        return ceiling;
    }
    double floor = height_of(survey, feet);
    double own = survey->description->clusters[cluster].bounds.max[survey->up_axis] - floor;
    double walls = INFINITY;
    for (int i = 0; i < HEADINGS; i++) {
        sl_vec3 heading = sl_survey_heading(survey, FULL_TURN * i / HEADINGS);
        sl_survey_hit hit = sl_survey_cast_ray(survey, raised(survey, feet, 0.9 * own), heading);
        if (hit.object != SL_NONE) {
            sl_vec3 corners[3];
            sl_survey_triangle(survey, hit.object, hit.triangle, corners);
            double top = sl_max(height_of(survey, corners[0]), height_of(survey, corners[1]));
            walls = sl_min(walls, sl_max(top, height_of(survey, corners[2])) - floor);
        }
    }
    return isfinite(walls) ? sl_max(own, walls) : own;
}

static double typical_room_height(sl_survey *survey) {
    size_t total = survey->description->cluster_count;
    double rooms[MAX_MEASURED];
    size_t room_count = 0;
    for (size_t cluster = 0; cluster < total; cluster += total / MAX_MEASURED + 1) {
        sl_vec3 feet[MIN_SAMPLES_PER_CLUSTER];
        double heights[MIN_SAMPLES_PER_CLUSTER];
        size_t count = sample_floor(survey, (int32_t)cluster, MIN_SAMPLES_PER_CLUSTER, feet);
        for (size_t i = 0; i < count; i++) {
            heights[i] = room_height(survey, (int32_t)cluster, feet[i]);
        }
        /* A porch says little of the rooms: it may be a mere slice of a window. */
        if (count > 0 && (survey->description->clusters[cluster].flags == 0 || room_count == 0)) {
            rooms[room_count++] = quantile(heights, count, 0.5);
        }
    }
    return quantile(rooms, room_count, 0.5);
}

/* From the floor up to the lintel. The portals themselves may be too low, so they only say where
 * to measure. */
static double typical_doorway_height(sl_survey *survey) {
    const sl_description *description = survey->description;
    size_t total = description->portal_count;
    double heights[MAX_MEASURED];
    size_t count = 0;
    for (size_t i = 0; i < total; i += total / MAX_MEASURED + 1) {
        const sl_portal_info *portal = &description->portals[i];
        if (portal->clusters[0] == SL_NONE || portal->clusters[1] == SL_NONE) {
            continue;
        }
        sl_vec3 middle =
            sl_lerp(sl_vec3_load(portal->bounds.min), sl_vec3_load(portal->bounds.max), 0.5);
        double floor =
            sl_min(description->clusters[portal->clusters[0]].bounds.min[survey->up_axis],
                   description->clusters[portal->clusters[1]].bounds.min[survey->up_axis]);
        heights[count++] = height_of(survey, middle) - floor + headroom(survey, middle);
    }
    return quantile(heights, count, 0.5);
}

sl_vec3 sl_standing_round(const sl_standing *standing, sl_vec3 point) {
    sl_vec3 scaled = sl_scale(point, 1 / standing->grid);
    float rounded[3];
    sl_vec3_store(rounded, sl_scale((sl_vec3){round(scaled.x), round(scaled.y), round(scaled.z)},
                                    standing->grid));
    return sl_vec3_load(rounded);
}

/* The backs of faces are seen from inside a solid, but also in a room whose walls are single
 * sheets. These are in order of doubt. */
typedef enum stance {
    SEES_NO_BACKS,
    SEES_BACKS,
    BETWEEN_BACKS,
    NO_ROOM,
} stance;

static bool hits_back(sl_survey *survey, sl_survey_hit hit, sl_vec3 direction) {
    if (hit.object == SL_NONE) {
        return false;
    }
    sl_vec3 corners[3];
    sl_survey_triangle(survey, hit.object, hit.triangle, corners);
    sl_vec3 normal = sl_cross(sl_sub(corners[1], corners[0]), sl_sub(corners[2], corners[0]));
    return sl_dot(normal, direction) > 0;
}

/* Puts an eye over the feet, somewhere between crouching and standing tall. */
static stance stand(const sl_standing *standing, sl_survey *survey, int32_t cluster, sl_vec3 feet,
                    sl_vec3 *eye) {
    double eye_height = standing->floors[cluster].eye_height;
    double lowest = CROUCHED_EYE * eye_height;
    double highest = sl_min(eye_height, EYE_PER_HEADROOM * headroom(survey, feet));
    double step = STEP * highest;
    double radius = BODY_RADIUS * highest;
    sl_vec3 knee = raised(survey, feet, step);
    if (highest < lowest || !sl_survey_drop(survey, &knee, 2 * step, radius)) {
        return NO_ROOM;
    }
    *eye = sl_standing_round(standing,
                             raised(survey, feet, sl_survey_random(survey, lowest, highest)));
    /* Rounding often puts the eye on a wall's plane, from where that wall stops no line. */
    sl_vec3 origin = sl_add(*eye, sl_scale(sl_survey_heading(survey, 1), standing->grid / 3));
    int most_backs = 0;
    for (int i = 0; i < HEADINGS / 2; i++) {
        sl_vec3 heading = sl_survey_heading(survey, FULL_TURN * i / HEADINGS);
        int backs = 0;
        for (int side = 0; side < 2; side++, heading = sl_scale(heading, -1)) {
            sl_survey_hit hit = sl_survey_cast_ray(survey, origin, heading);
            if (sl_length(sl_sub(hit.point, origin)) < radius) {
                return NO_ROOM;
            }
            backs += hits_back(survey, hit, heading);
        }
        most_backs = backs > most_backs ? backs : most_backs;
    }
    return most_backs == 2 ? BETWEEN_BACKS : most_backs == 1 ? SEES_BACKS : SEES_NO_BACKS;
}

static bool is_within_a_step(const sl_standing *standing, const sl_survey *survey, int32_t cluster,
                             sl_vec3 feet) {
    const sl_cluster_floor *floor = &standing->floors[cluster];
    return height_of(survey, feet) <= floor->height + STEP * floor->eye_height;
}

bool sl_standing_under(const sl_standing *standing, sl_survey *survey, int32_t cluster,
                       sl_vec3 point, sl_vec3 *eye) {
    sl_vec3 feet = point;
    return sl_survey_drop(survey, &feet, survey->diagonal, 0) &&
           is_within_a_step(standing, survey, cluster, feet) &&
           stand(standing, survey, cluster, feet, eye) != NO_ROOM &&
           sl_survey_cast(survey, point, *eye).object == SL_NONE;
}

static void add_places(sl_standing *standing, sl_survey *survey, int32_t cluster, size_t tries) {
    sl_vec3 feet[MAX_SAMPLES_PER_CLUSTER];
    double heights[MAX_SAMPLES_PER_CLUSTER];
    size_t count = sample_floor(survey, cluster, tries, feet);
    for (size_t i = 0; i < count; i++) {
        heights[i] = height_of(survey, feet[i]);
    }
    sl_cluster_floor *floor = &standing->floors[cluster];
    floor->height = quantile(heights, count, 0.25);
    for (size_t i = 0; i < count; i++) {
        heights[i] = headroom(survey, feet[i]);
    }
    floor->eye_height = sl_min(standing->eye_height, EYE_PER_ROOM * quantile(heights, count, 0.75));

    sl_vec3 eyes[MAX_SAMPLES_PER_CLUSTER];
    stance stances[MAX_SAMPLES_PER_CLUSTER];
    size_t counts[NO_ROOM + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        stances[i] = stand(standing, survey, cluster, feet[i], &eyes[i]);
        /* A cluster need not hold someone who has climbed a wall or a wardrobe. */
        if (stances[i] != NO_ROOM && !sl_survey_cluster_holds(survey, cluster, eyes[i], 0) &&
            !is_within_a_step(standing, survey, cluster, feet[i])) {
            stances[i] = NO_ROOM;
        }
        counts[stances[i]]++;
    }
    /* At least an eighth of a cluster is open space, so doubt is allowed until that much passes. */
    stance allowed = SEES_NO_BACKS;
    for (size_t passed = counts[allowed]; 8 * passed < count - counts[NO_ROOM];) {
        passed += counts[++allowed];
    }
    floor->first_place = standing->places.count;
    for (size_t i = 0; i < count; i++) {
        if (stances[i] <= allowed &&
            !SL_PUSH(standing->places, (sl_standing_place){eyes[i], cluster})) {
            (void)SL_FAIL_MEMORY(&survey->error);
        }
    }
    floor->place_count = standing->places.count - floor->first_place;
}

void sl_standing_find(sl_standing *standing, sl_survey *survey, uint64_t work_limit) {
    size_t total = survey->description->cluster_count;
    *standing = (sl_standing){.floors = calloc(total, sizeof *standing->floors)};
    if (!standing->floors) {
        (void)SL_FAIL_MEMORY(&survey->error);
        return;
    }
    double room = typical_room_height(survey);
    standing->eye_height =
        sl_min(EYE_PER_ROOM * room, EYE_PER_DOORWAY * typical_doorway_height(survey));
    if (!isfinite(room) || standing->eye_height <= 0) {
        return;
    }
    standing->grid = pow(10, floor(log10(standing->eye_height / 50)));
    size_t tries = (size_t)sl_min(MAX_SAMPLES_PER_CLUSTER,
                                  sl_max(MIN_SAMPLES_PER_CLUSTER, (double)SAMPLES / (double)total));
    for (size_t i = 0; i < total && sl_survey_work(survey) < work_limit; i++) {
        add_places(standing, survey, (int32_t)i, tries);
    }
}

void sl_standing_free(sl_standing *standing) {
    free(standing->floors);
    free(standing->places.items);
}
