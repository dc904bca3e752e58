/* Cameras, for the visible and clip queries. */
#ifndef SIGHTLINE_CAMERA_H
#define SIGHTLINE_CAMERA_H

#include <sightline/base.h>

typedef enum sl_camera_kind {
    SL_CAMERA_PERSPECTIVE = 0,
    SL_CAMERA_MATRIX = 1,
    SL_CAMERA_ALL_ROUND = 2, /* For visibility only. */
} sl_camera_kind;

/* The depth, after the division by w, at the near plane and at the far plane. */
typedef enum sl_depth_range {
    SL_DEPTH_UNNAMED = 0, /* An error: a wrong guess would hide objects in silence. */
    SL_DEPTH_MINUS_ONE_TO_ONE = 1,
    SL_DEPTH_ZERO_TO_ONE = 2,
    SL_DEPTH_ONE_TO_ZERO = 3,
    SL_DEPTH_ONE_TO_MINUS_ONE = 4,
} sl_depth_range;

/* Only the fields of the chosen kind are read. */
typedef struct sl_camera {
    sl_camera_kind kind;

    /* Perspective and all-round. */
    float eye[3];

    /* Perspective. Directions need not have unit length. */
    float forward[3];
    float up[3]; /* All zero: the world's up, and any roll when looking along it. */
    sl_optional_float fov_degrees;  /* Horizontal, between 0 and 180. Default 90. */
    sl_optional_float aspect;       /* Width over height. Default 16/9. */
    float near_distance;            /* Hides objects, but not portals. */
    sl_optional_float far_distance; /* Default unlimited. */

    /* All-round. */
    sl_optional_float range; /* Straight-line distance. Default unlimited. */

    /* Matrix: a perspective view-projection, where clip = matrix * (x, y, z, 1). The far plane may
     * be at infinity. An orthographic matrix is SL_UNSUPPORTED. */
    float matrix[16];
    bool row_major; /* False suits OpenGL, GLM and DirectXMath: translation at 12 to 14. */
    sl_depth_range depth_range;
} sl_camera;

/* Cameras of one kind. Each is `shared`, but for its entries in the columns that are not NULL. */
typedef struct sl_cameras {
    sl_camera shared;
    size_t count;
    const float *eyes;     /* Triples. */
    const float *forwards; /* Triples. */
    const float *ups;      /* Triples. */
    const float *fovs_degrees;
    const float *distances; /* The far distance, or the range of an all-round camera. */
    const float *matrices;  /* Sixteen each. */
} sl_cameras;

#endif
