/* Standing places: where a person's eye could be, in a world whose unit is not known. */
#ifndef SL_STANDING_H
#define SL_STANDING_H

#include "array.h"
#include "load/survey.h"

typedef struct sl_standing_place {
    sl_vec3 eye;
    int32_t cluster; /* The one whose floor it stands on. The eye may be above it. */
} sl_standing_place;

typedef struct sl_cluster_floor {
    double height;     /* Of its main floor, as opposed to furniture and stairs. */
    double eye_height; /* The world's, or less under a low ceiling. */
    size_t first_place;
    size_t place_count;
} sl_cluster_floor;

typedef struct sl_standing {
    double eye_height; /* Of a tall person, guessed from the rooms and doorways. */
    double grid;       /* A power of ten. Eyes are rounded to it, so that they print exactly. */
    sl_cluster_floor *floors; /* One for each cluster. */
    SL_ARRAY(sl_standing_place) places;
} sl_standing;

/* Finds places in the clusters, until the survey's work reaches the limit. A failure is left in
 * the survey. */
void sl_standing_find(sl_standing *standing, sl_survey *survey, uint64_t work_limit);
void sl_standing_free(sl_standing *standing);

/* Finds an eye over the ground under a point in open air, if one could get down to that ground
 * from the cluster's main floor. */
bool sl_standing_under(const sl_standing *standing, sl_survey *survey, int32_t cluster,
                       sl_vec3 point, sl_vec3 *eye);

sl_vec3 sl_standing_round(const sl_standing *standing, sl_vec3 point);

#endif
