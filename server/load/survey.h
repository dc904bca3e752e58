/* The queries that the leak check asks of a world, one at a time, with a count of their work. */
#ifndef SL_SURVEY_H
#define SL_SURVEY_H

#include "vec3.h"

#include <sightline/world.h>

typedef struct sl_survey {
    const sl_world *world;
    const sl_description *description;
    sl_shapes_result shapes;
    size_t *first_triangles; /* By object. Unlike the description's, these have no limit. */
    int up_axis;             /* 1 or 2. */
    sl_vec3 up;
    double diagonal; /* Of the world's bounds. */

    /* A result lasts until its scratch's next query, so those that are kept have their own. */
    sl_scratch *scratch;
    sl_scratch *view_scratch;
    sl_scratch *shapes_scratch;

    uint64_t random;
    uint64_t work;  /* Besides the steps that the scratches count. */
    sl_error error; /* The first failure. A query that fails finds nothing. */
} sl_survey;

typedef struct sl_survey_hit {
    sl_vec3 point;    /* The target, if the line is clear. */
    int32_t object;   /* SL_NONE if it is. */
    int32_t triangle; /* In the object. */
} sl_survey_hit;

double sl_survey_diagonal(const sl_box *box);

/* Close it even if this fails. */
sl_status sl_survey_open(sl_survey *survey, const sl_world *world);
void sl_survey_close(sl_survey *survey);

/* Queries asked, plus the steps that they took. */
uint64_t sl_survey_work(const sl_survey *survey);

/* Each survey draws the same sequence. */
double sl_survey_random(sl_survey *survey, double low, double high);
size_t sl_survey_random_index(sl_survey *survey, size_t count);
sl_vec3 sl_survey_random_point(sl_survey *survey, const sl_box *box);

/* The level unit vector that is this many radians from +X. */
sl_vec3 sl_survey_heading(const sl_survey *survey, double angle);

sl_survey_hit sl_survey_cast(sl_survey *survey, sl_vec3 origin, sl_vec3 target);

/* Casts as far as the world reaches. The direction has unit length. */
sl_survey_hit sl_survey_cast_ray(sl_survey *survey, sl_vec3 origin, sl_vec3 direction);

void sl_survey_triangle(sl_survey *survey, int32_t object, int32_t triangle, sl_vec3 corners[3]);

/* Moves the point down to walkable ground, if there is some within `below`. With a radius, there
 * must be ground that far around it too. */
bool sl_survey_drop(sl_survey *survey, sl_vec3 *point, double below, double radius);

/* Whether the point is in the cluster, or no more than `margin` outside its faces. */
bool sl_survey_cluster_holds(const sl_survey *survey, int32_t cluster, sl_vec3 point,
                             double margin);

/* The distances along a line at which it enters and leaves the cluster. Returns whether it does. */
bool sl_survey_cluster_span(const sl_survey *survey, int32_t cluster, sl_vec3 origin,
                            sl_vec3 direction, double span[2]);

/* The clusters that a mover at the point would be in, or SL_OUTDOORS. There is at least one. */
size_t sl_survey_locate(sl_survey *survey, sl_vec3 point, const int32_t **clusters);

/* The result lasts until the next call. */
sl_visible_result sl_survey_look(sl_survey *survey, const sl_camera *camera);

#endif
