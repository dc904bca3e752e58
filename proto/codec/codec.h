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
#include <sightline/served.h>
#include <sightline/updates.h>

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
    Sightline__V1__Selection ignored;
    Sightline__V1__Selection at_origins;
    Sightline__V1__Selection at_targets;
} sl_wire_sight_query;

typedef struct sl_wire_ground_query {
    Sightline__V1__GroundQuery message;
    Sightline__V1__Ff7Options ff7;
} sl_wire_ground_query;

typedef struct sl_wire_walk_query {
    Sightline__V1__WalkQuery message;
    Sightline__V1__Doors shut;
    Sightline__V1__Selection ignored;
    Sightline__V1__Selection bodies;
    Sightline__V1__Ff7Options ff7;
} sl_wire_walk_query;

typedef struct sl_wire_snap_query {
    Sightline__V1__SnapQuery message;
    Sightline__V1__Ff7Options ff7;
} sl_wire_snap_query;

typedef struct sl_wire_visible_query {
    Sightline__V1__VisibleQuery message;
    sl_wire_camera camera;
    Sightline__V1__Doors shut;
} sl_wire_visible_query;

typedef struct sl_wire_cameras {
    Sightline__V1__Cameras message;
    sl_wire_camera shared;
} sl_wire_cameras;

typedef struct sl_wire_views_query {
    Sightline__V1__ViewsQuery message;
    sl_wire_cameras cameras;
    Sightline__V1__Doors shut;
} sl_wire_views_query;

typedef struct sl_wire_views_result {
    Sightline__V1__ViewsResult message;
    Sightline__V1__ObjectLists seen;
} sl_wire_views_result;

typedef struct sl_wire_watch_query {
    Sightline__V1__WatchQuery message;
    sl_wire_views_query views;
} sl_wire_watch_query;

typedef struct sl_wire_watch_result {
    Sightline__V1__WatchResult message;
    sl_wire_views_result entered;
    Sightline__V1__ObjectLists left;
} sl_wire_watch_result;

typedef struct sl_wire_explain_query {
    Sightline__V1__ExplainQuery message;
    sl_wire_visible_query view;
} sl_wire_explain_query;

typedef struct sl_wire_doors_update {
    Sightline__V1__DoorsUpdate message;
    Sightline__V1__Doors open;
    Sightline__V1__Doors shut;
} sl_wire_doors_update;

typedef struct sl_wire_clip_query {
    Sightline__V1__ClipQuery message;
    sl_wire_camera camera;
    Sightline__V1__Doors shut;
} sl_wire_clip_query;

typedef struct sl_wire_clip_views_query {
    Sightline__V1__ClipViewsQuery message;
    sl_wire_cameras cameras;
    Sightline__V1__Doors shut;
} sl_wire_clip_views_query;

typedef struct sl_wire_billboards_query {
    Sightline__V1__BillboardsQuery message;
    sl_wire_camera camera;
    Sightline__V1__Billboards billboards;
    Sightline__V1__Doors shut;
} sl_wire_billboards_query;

typedef struct sl_wire_billboard_set_result {
    Sightline__V1__BillboardSetResult message;
    Sightline__V1__Billboards members;
} sl_wire_billboard_set_result;

typedef struct sl_wire_billboards_update {
    Sightline__V1__BillboardsUpdate message;
    Sightline__V1__Billboards members;
} sl_wire_billboards_update;

typedef struct sl_wire_description {
    Sightline__V1__Description message;
    Sightline__V1__Systems systems;
    Sightline__V1__Clusters clusters;
    Sightline__V1__Portals portals;
    Sightline__V1__Objects objects;
    Sightline__V1__TfragBlocks tfrag_blocks;
    Sightline__V1__BillboardSets billboard_sets;
} sl_wire_description;

sl_status sl_camera_to_wire(const sl_camera *camera, sl_wire_camera *wire, sl_error *error);
sl_status sl_camera_from_wire(const Sightline__V1__Camera *wire, sl_camera *camera,
                              sl_error *error);

sl_status sl_cameras_to_wire(const sl_cameras *cameras, sl_wire_cameras *wire, sl_error *error);
sl_status sl_cameras_from_wire(const Sightline__V1__Cameras *wire, sl_cameras *cameras,
                               sl_error *error);

/* Each `to_wire` points `field` at the filled `storage`, or at nothing when nothing is listed. */
sl_status sl_objects_to_wire(const char *name, const sl_objects *objects,
                             Sightline__V1__Selection *storage, Sightline__V1__Selection **field,
                             sl_error *error);
sl_objects sl_objects_from_wire(const Sightline__V1__Selection *wire);
sl_status sl_doors_to_wire(const char *name, const sl_doors *doors, Sightline__V1__Doors *storage,
                           Sightline__V1__Doors **field, sl_error *error);
sl_doors sl_doors_from_wire(const Sightline__V1__Doors *wire);

sl_status sl_sight_query_to_wire(const sl_sight_query *query, sl_wire_sight_query *wire,
                                 sl_shape *shape, sl_error *error);
sl_status sl_sight_query_from_wire(const Sightline__V1__SightQuery *wire, sl_sight_query *query,
                                   sl_error *error);
Sightline__V1__SightResult sl_sight_result_to_wire(const sl_sight_result *result);
sl_status sl_sight_result_from_wire(const Sightline__V1__SightResult *wire, sl_shape shape,
                                    sl_sight_result *result, sl_error *error);

sl_status sl_ground_query_to_wire(const sl_ground_query *query, sl_wire_ground_query *wire,
                                  sl_shape *shape, sl_error *error);
sl_status sl_ground_query_from_wire(const Sightline__V1__GroundQuery *wire, sl_ground_query *query,
                                    sl_error *error);
Sightline__V1__GroundResult sl_ground_result_to_wire(const sl_ground_result *result);
sl_status sl_ground_result_from_wire(const Sightline__V1__GroundResult *wire, sl_shape shape,
                                     sl_ground_result *result, sl_error *error);

sl_status sl_walk_query_to_wire(const sl_walk_query *query, sl_wire_walk_query *wire,
                                sl_shape *shape, sl_error *error);
sl_status sl_walk_query_from_wire(const Sightline__V1__WalkQuery *wire, sl_walk_query *query,
                                  sl_error *error);
Sightline__V1__WalkResult sl_walk_result_to_wire(const sl_walk_result *result);
sl_status sl_walk_result_from_wire(const Sightline__V1__WalkResult *wire, sl_shape shape,
                                   sl_walk_result *result, sl_error *error);

sl_status sl_snap_query_to_wire(const sl_snap_query *query, sl_wire_snap_query *wire,
                                sl_error *error);
sl_status sl_snap_query_from_wire(const Sightline__V1__SnapQuery *wire, sl_snap_query *query,
                                  sl_error *error);
Sightline__V1__SnapResult sl_snap_result_to_wire(const sl_snap_result *result);
sl_status sl_snap_result_from_wire(const Sightline__V1__SnapResult *wire, sl_shape shape,
                                   sl_snap_result *result, sl_error *error);

/* Options go into `storage`, or give NULL where all are at their defaults. */
Sightline__V1__Ff7Options *sl_ff7_options_to_wire(const sl_ff7_options *options,
                                                  Sightline__V1__Ff7Options *storage);
sl_ff7_options sl_ff7_options_from_wire(const Sightline__V1__Ff7Options *wire);
sl_status sl_locks_update_to_wire(const sl_locks_update *update, Sightline__V1__LocksUpdate *wire,
                                  sl_error *error);
sl_locks_update sl_locks_update_from_wire(const Sightline__V1__LocksUpdate *wire);
Sightline__V1__LocksResult sl_locks_result_to_wire(const sl_locks_result *result);
sl_locks_result sl_locks_result_from_wire(const Sightline__V1__LocksResult *wire);

sl_status sl_visible_query_to_wire(const sl_visible_query *query, sl_wire_visible_query *wire,
                                   sl_error *error);
sl_status sl_visible_query_from_wire(const Sightline__V1__VisibleQuery *wire,
                                     sl_visible_query *query, sl_error *error);
Sightline__V1__VisibleResult sl_visible_result_to_wire(const sl_visible_result *result);
sl_visible_result sl_visible_result_from_wire(const Sightline__V1__VisibleResult *wire);

sl_status sl_explain_query_to_wire(const sl_explain_query *query, sl_wire_explain_query *wire,
                                   sl_error *error);
sl_status sl_explain_query_from_wire(const Sightline__V1__ExplainQuery *wire,
                                     sl_explain_query *query, sl_error *error);
Sightline__V1__ExplainResult sl_explain_result_to_wire(const sl_explain_result *result);
sl_status sl_explain_result_from_wire(const Sightline__V1__ExplainResult *wire,
                                      sl_explain_result *result, sl_error *error);

Sightline__V1__TraceResult sl_trace_result_to_wire(const sl_trace_result *result);
sl_status sl_trace_result_from_wire(const Sightline__V1__TraceResult *wire, sl_trace_result *result,
                                    sl_error *error);

sl_status sl_views_query_to_wire(const sl_views_query *query, sl_wire_views_query *wire,
                                 sl_shape *shape, sl_error *error);
sl_status sl_views_query_from_wire(const Sightline__V1__ViewsQuery *wire, sl_views_query *query,
                                   sl_error *error);
void sl_views_result_to_wire(const sl_views_result *result, sl_wire_views_result *wire);
sl_status sl_views_result_from_wire(const Sightline__V1__ViewsResult *wire, sl_shape shape,
                                    sl_views_result *result, sl_error *error);

sl_status sl_watch_query_to_wire(const sl_watch_query *query, sl_wire_watch_query *wire,
                                 sl_shape *shape, sl_error *error);
sl_status sl_watch_query_from_wire(const Sightline__V1__WatchQuery *wire, sl_watch_query *query,
                                   sl_error *error);
void sl_watch_result_to_wire(const sl_watch_result *result, sl_wire_watch_result *wire);
sl_status sl_watch_result_from_wire(const Sightline__V1__WatchResult *wire, sl_shape shape,
                                    sl_watch_result *result, sl_error *error);

sl_status sl_locate_query_to_wire(const sl_locate_query *query, Sightline__V1__LocateQuery *wire,
                                  sl_error *error);
sl_status sl_locate_query_from_wire(const Sightline__V1__LocateQuery *wire, sl_locate_query *query,
                                    sl_error *error);
Sightline__V1__LocateResult sl_locate_result_to_wire(const sl_locate_result *result);
sl_status sl_locate_result_from_wire(const Sightline__V1__LocateResult *wire, sl_shape shape,
                                     sl_locate_result *result, sl_error *error);

sl_status sl_doors_update_to_wire(const sl_doors_update *update, sl_wire_doors_update *wire,
                                  sl_error *error);
sl_doors_update sl_doors_update_from_wire(const Sightline__V1__DoorsUpdate *wire);
Sightline__V1__DoorsResult sl_doors_result_to_wire(const sl_doors_result *result);
sl_status sl_doors_result_from_wire(const Sightline__V1__DoorsResult *wire, sl_doors_result *result,
                                    sl_error *error);

sl_status sl_movers_update_to_wire(const sl_movers_update *update,
                                   Sightline__V1__MoversUpdate *wire, sl_error *error);
sl_status sl_movers_update_from_wire(const Sightline__V1__MoversUpdate *wire,
                                     sl_movers_update *update, sl_error *error);
Sightline__V1__UpdateResult sl_update_result_to_wire(const sl_update_result *result);
sl_status sl_update_result_from_wire(const Sightline__V1__UpdateResult *wire, sl_shape shape,
                                     sl_update_result *result, sl_error *error);
Sightline__V1__MoversResult sl_movers_result_to_wire(const sl_movers_result *result);
sl_status sl_movers_result_from_wire(const Sightline__V1__MoversResult *wire,
                                     sl_movers_result *result, sl_error *error);

sl_status sl_clip_query_to_wire(const sl_clip_query *query, sl_wire_clip_query *wire,
                                sl_error *error);
sl_status sl_clip_query_from_wire(const Sightline__V1__ClipQuery *wire, sl_clip_query *query,
                                  sl_error *error);
Sightline__V1__ClipResult sl_clip_result_to_wire(const sl_clip_result *result);
sl_status sl_clip_result_from_wire(const Sightline__V1__ClipResult *wire, sl_clip_result *result,
                                   sl_error *error);

sl_status sl_clip_views_query_to_wire(const sl_clip_views_query *query,
                                      sl_wire_clip_views_query *wire, sl_error *error);
sl_status sl_clip_views_query_from_wire(const Sightline__V1__ClipViewsQuery *wire,
                                        sl_clip_views_query *query, sl_error *error);
Sightline__V1__ClipViewsResult sl_clip_views_result_to_wire(const sl_clip_views_result *result);
sl_status sl_clip_views_result_from_wire(const Sightline__V1__ClipViewsResult *wire, sl_shape shape,
                                         sl_clip_views_result *result, sl_error *error);

Sightline__V1__TfragsQuery sl_tfrags_query_to_wire(const sl_tfrags_query *query, sl_shape *shape);
sl_tfrags_query sl_tfrags_query_from_wire(const Sightline__V1__TfragsQuery *wire);
Sightline__V1__TfragsResult sl_tfrags_result_to_wire(const sl_tfrags_result *result);
sl_status sl_tfrags_result_from_wire(const Sightline__V1__TfragsResult *wire, sl_shape shape,
                                     sl_tfrags_result *result, sl_error *error);

sl_status sl_billboards_to_wire(const sl_billboards *billboards, Sightline__V1__Billboards *wire,
                                sl_error *error);
sl_status sl_billboards_from_wire(const Sightline__V1__Billboards *wire, sl_billboards *billboards,
                                  sl_error *error);
sl_status sl_billboards_query_to_wire(const sl_billboards_query *query,
                                      sl_wire_billboards_query *wire, sl_shape *shape,
                                      sl_error *error);
sl_status sl_billboards_query_from_wire(const Sightline__V1__BillboardsQuery *wire,
                                        sl_billboards_query *query, sl_error *error);
Sightline__V1__BillboardsResult sl_billboards_result_to_wire(const sl_billboards_result *result);
sl_status sl_billboards_result_from_wire(const Sightline__V1__BillboardsResult *wire,
                                         sl_shape shape, sl_billboards_result *result,
                                         sl_error *error);
sl_status sl_billboard_set_result_to_wire(const sl_billboard_set_result *result,
                                          sl_wire_billboard_set_result *wire, sl_error *error);
sl_status sl_billboard_set_result_from_wire(const Sightline__V1__BillboardSetResult *wire,
                                            sl_billboard_set_result *result, sl_error *error);
sl_status sl_billboards_update_to_wire(const sl_billboards_update *update,
                                       sl_wire_billboards_update *wire, sl_error *error);
sl_status sl_billboards_update_from_wire(const Sightline__V1__BillboardsUpdate *wire,
                                         sl_billboards_update *update, sl_error *error);

Sightline__V1__TrianglesQuery sl_triangles_query_to_wire(const sl_triangles_query *query);
sl_triangles_query sl_triangles_query_from_wire(const Sightline__V1__TrianglesQuery *wire);
Sightline__V1__TrianglesResult sl_triangles_result_to_wire(const sl_triangles_result *result);
sl_status sl_triangles_result_from_wire(const Sightline__V1__TrianglesResult *wire,
                                        sl_triangles_result *result, sl_error *error);
Sightline__V1__ShapesResult sl_shapes_result_to_wire(const sl_shapes_result *result);
sl_status sl_shapes_result_from_wire(const Sightline__V1__ShapesResult *wire,
                                     sl_shapes_result *result, sl_error *error);

Sightline__V1__StatsResult sl_stats_result_to_wire(const sl_stats_result *result);
sl_status sl_stats_result_from_wire(const Sightline__V1__StatsResult *wire, sl_stats_result *result,
                                    sl_error *error);

/* A description has rows where the wire has columns, so these two build arrays in the arena. The
 * hash travels in the reply, and is left 0. */
sl_status sl_description_to_wire(const sl_description *description, sl_arena *arena,
                                 sl_wire_description *wire, sl_error *error);
sl_status sl_description_from_wire(const Sightline__V1__Description *wire, sl_arena *arena,
                                   sl_description *description, sl_error *error);

/* So do these. */
sl_status sl_worlds_result_to_wire(const sl_worlds_result *result, sl_arena *arena,
                                   Sightline__V1__WorldsResult *wire, sl_error *error);
sl_status sl_worlds_result_from_wire(const Sightline__V1__WorldsResult *wire, sl_arena *arena,
                                     sl_worlds_result *result, sl_error *error);
sl_status sl_instances_result_to_wire(const sl_instances_result *result, sl_arena *arena,
                                      Sightline__V1__InstancesResult *wire, sl_error *error);
sl_status sl_instances_result_from_wire(const Sightline__V1__InstancesResult *wire, sl_arena *arena,
                                        sl_instances_result *result, sl_error *error);

#endif
