/* Between the structs of queries.h and the schema's messages, with a file for each operation.
 *
 * Columns are never copied: the output points into the input. A `from_wire` function checks the
 * length of every column, a result's against the shape of the query that it answers. The values
 * of a query's options are left for the core to judge. */
#ifndef SL_CODEC_H
#define SL_CODEC_H

#include "message.h"

#include <sightline/description.h>
#include <sightline/queries.h>

/* What a client remembers of a query, to know which columns must come back. */
typedef struct sl_shape {
    size_t count;
    uint32_t options; /* Each operation's own bits. */
} sl_shape;

/* These hold a message together with those that it points to, so they must not be moved. */

typedef struct sl_wire_camera {
    Sightline__V1__Camera message;
    union {
        Sightline__V1__PerspectiveCamera perspective;
        Sightline__V1__MatrixCamera matrix;
        Sightline__V1__AllRoundCamera all_round;
    };
} sl_wire_camera;

typedef struct sl_wire_sight_query {
    Sightline__V1__SightQuery message;
    Sightline__V1__Doors shut;
} sl_wire_sight_query;

typedef struct sl_wire_visible_query {
    Sightline__V1__VisibleQuery message;
    sl_wire_camera camera;
    Sightline__V1__Doors shut;
} sl_wire_visible_query;

typedef struct sl_wire_clip_query {
    Sightline__V1__ClipQuery message;
    sl_wire_camera camera;
} sl_wire_clip_query;

typedef struct sl_wire_description {
    Sightline__V1__Description message;
    Sightline__V1__Systems systems;
    Sightline__V1__Clusters clusters;
    Sightline__V1__Portals portals;
    Sightline__V1__Objects objects;
} sl_wire_description;

sl_status sl_camera_to_wire(const sl_camera *camera, sl_wire_camera *wire, sl_error *error);
sl_status sl_camera_from_wire(const Sightline__V1__Camera *wire, sl_camera *camera,
                              sl_error *error);

/* Points `field` at the filled `storage`, or at nothing when no door is named. */
sl_status sl_doors_to_wire(const sl_doors *doors, Sightline__V1__Doors *storage,
                           Sightline__V1__Doors **field, sl_error *error);
sl_doors sl_doors_from_wire(const Sightline__V1__Doors *wire);

sl_status sl_sight_query_to_wire(const sl_sight_query *query, sl_wire_sight_query *wire,
                                 sl_shape *shape, sl_error *error);
sl_status sl_sight_query_from_wire(const Sightline__V1__SightQuery *wire, sl_sight_query *query,
                                   sl_error *error);
Sightline__V1__SightResult sl_sight_result_to_wire(const sl_sight_result *result);
sl_status sl_sight_result_from_wire(const Sightline__V1__SightResult *wire, sl_shape shape,
                                    sl_sight_result *result, sl_error *error);

sl_status sl_ground_query_to_wire(const sl_ground_query *query, Sightline__V1__GroundQuery *wire,
                                  sl_shape *shape, sl_error *error);
sl_status sl_ground_query_from_wire(const Sightline__V1__GroundQuery *wire, sl_ground_query *query,
                                    sl_error *error);
Sightline__V1__GroundResult sl_ground_result_to_wire(const sl_ground_result *result);
sl_status sl_ground_result_from_wire(const Sightline__V1__GroundResult *wire, sl_shape shape,
                                     sl_ground_result *result, sl_error *error);

sl_status sl_visible_query_to_wire(const sl_visible_query *query, sl_wire_visible_query *wire,
                                   sl_error *error);
sl_status sl_visible_query_from_wire(const Sightline__V1__VisibleQuery *wire,
                                     sl_visible_query *query, sl_error *error);
Sightline__V1__VisibleResult sl_visible_result_to_wire(const sl_visible_result *result);
sl_visible_result sl_visible_result_from_wire(const Sightline__V1__VisibleResult *wire);

sl_status sl_clip_query_to_wire(const sl_clip_query *query, sl_wire_clip_query *wire,
                                sl_error *error);
sl_status sl_clip_query_from_wire(const Sightline__V1__ClipQuery *wire, sl_clip_query *query,
                                  sl_error *error);
Sightline__V1__ClipResult sl_clip_result_to_wire(const sl_clip_result *result);
sl_status sl_clip_result_from_wire(const Sightline__V1__ClipResult *wire, sl_clip_result *result,
                                   sl_error *error);

Sightline__V1__TfragsQuery sl_tfrags_query_to_wire(const sl_tfrags_query *query, sl_shape *shape);
sl_tfrags_query sl_tfrags_query_from_wire(const Sightline__V1__TfragsQuery *wire);
Sightline__V1__TfragsResult sl_tfrags_result_to_wire(const sl_tfrags_result *result);
sl_status sl_tfrags_result_from_wire(const Sightline__V1__TfragsResult *wire, sl_shape shape,
                                     sl_tfrags_result *result, sl_error *error);

/* A description has rows where the wire has columns, so these two build arrays in the arena. The
 * hash travels in the reply, and is left 0. */
sl_status sl_description_to_wire(const sl_description *description, sl_arena *arena,
                                 sl_wire_description *wire, sl_error *error);
sl_status sl_description_from_wire(const Sightline__V1__Description *wire, sl_arena *arena,
                                   sl_description *description, sl_error *error);

#endif
