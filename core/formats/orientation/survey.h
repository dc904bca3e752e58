/* Measurements of the triangles that a level offers as ground. Axes count from 0 for X. */
#ifndef SL_SURVEY_H
#define SL_SURVEY_H

#include "common/draft.h"

typedef struct sl_shape_survey {
    double min[3];
    double size[3];
    double facing[3]; /* Area, weighted by the square of the normal along each axis. */
    bool closed;      /* Its faces, weighted by area, point equally in every direction. */
    bool has_ground;
    bool clockwise; /* Some mesh was read so. */
} sl_shape_survey;

sl_shape_survey sl_survey_shape(sl_draft *draft);

/* Where one of a grid of lines along an axis meets a triangle. */
typedef struct sl_probe_hit {
    double height;
    uint32_t line;
    bool faces_up;
} sl_probe_hit;

typedef SL_ARRAY(sl_probe_hit) sl_probe_hits;

enum {
    SL_PROBE_SIDE = 32,
    SL_PROBE_LINES = SL_PROBE_SIDE * SL_PROBE_SIDE,
};

/* By line and then upward. The caller frees them. There are none if they would be too much work. */
sl_probe_hits sl_survey_probe(sl_draft *draft, const sl_shape_survey *shape, int axis);

#endif
