/* The steps that turn a scene into a world, and what they share. */
#ifndef SL_BUILD_BUILD_H
#define SL_BUILD_BUILD_H

#include "array.h"
#include "base/hash_table.h"
#include "base/parallel.h"
#include "base/work.h"
#include "fail.h"
#include "math/placement.h"
#include "world/world.h"

/* A part of the scene, as messages name it. */
typedef struct sl_part {
    const char *kind;
    size_t index;
    const char *name;
    const char *source;
} sl_part;

#define SL_PART(kind, parts, index)                                                                \
    ((sl_part){(kind), (index), (parts)[index].name, (parts)[index].source})

typedef struct sl_pair {
    uint32_t owner;
    uint32_t item;
} sl_pair;

typedef SL_ARRAY(sl_pair) sl_pairs;

enum {
    SL_MAX_PAIRS = 1 << 26
};

typedef struct sl_cluster_hull {
    const sl_vec3 *corners; /* Once for each face that has them. */
    size_t corner_count;
} sl_cluster_hull;

typedef struct sl_build {
    const sl_scene *scene;
    sl_world_data *world;
    sl_error *error;
    sl_problem_handler *report; /* If set, the build goes on past a bad part. */
    void *report_context;
    sl_team team;
    sl_status first_fault;
    SL_ARRAY(sl_box) faults;   /* Where those parts lie. */
    sl_pool temporary;         /* Freed when the build ends. */
    int32_t *originals;        /* From sl_find_originals. */
    int32_t *shared_mesh_of;   /* By object, or SL_NONE. */
    sl_hash_table field_users; /* By a height field's address, an object that has it. */
    sl_cluster_hull *cluster_hulls;
    SL_ARRAY(const char *) warnings;
    SL_ARRAY(sl_triangle) door_triangles;
    SL_ARRAY(int32_t) door_triangle_portals;
    sl_work work;  /* Of finding what overlaps the clusters. */
    uint64_t hash; /* Of what the steps have mixed in so far. */
} sl_build;

/* With `report`, it reports every problem and goes on past a bad part. On failure the world is
 * NULL. */
sl_status sl_build_world(const sl_scene *scene, const sl_build_options *options,
                         sl_problem_handler *report, void *context, sl_world_data **world,
                         sl_error *error);

/* These return false when memory ran out. */

/* Gives each object the number of its shared mesh, or SL_NONE. `by_address` is from
 * sl_find_originals, and the count must start at 0. */
bool sl_number_shared_meshes(const sl_scene *scene, const int32_t *by_address, int32_t *mesh_of,
                             size_t *mesh_count);

/* The size must start as zeros. */
bool sl_measure_scene(const sl_scene *scene, sl_scene_size *size);

/* Accepts NULL. */
void sl_world_data_free(sl_world_data *world);

/* Sets the error to "source: kind "name" ..." */
__attribute__((format(printf, 4, 5))) void sl_build_blame(sl_build *build, sl_status status,
                                                          sl_part part, const char *format, ...);

#define SL_REFUSE(build, status, ...) (sl_build_blame((build), (status), __VA_ARGS__), (status))

__attribute__((format(printf, 3, 4))) sl_status sl_build_warn(sl_build *build, sl_part part,
                                                              const char *format, ...);

/* Takes the outcome of one part, and the bounds of that part if any are known. In a check, a fault
 * is reported and SL_OK returned, so the caller must leave a failed part harmless. */
sl_status sl_build_go_on(sl_build *build, sl_status status, const sl_box *bounds);

/* Whether a problem there may only follow from one of the first faults reported. */
bool sl_build_is_near_fault(const sl_build *build, const sl_box *bounds, size_t fault_count);

/* The scene as a whole. */
sl_part sl_build_whole(const sl_build *build);

/* Copies a name into the world. NULL becomes "". */
sl_status sl_build_name(sl_build *build, sl_part part, const char *name, const char **copy);

/* Checks the part's system and placement, and gives its placement in the world. */
sl_status sl_build_placement(sl_build *build, sl_part part, int32_t system, const double *own,
                             sl_placement *placement);

sl_status sl_build_point(sl_build *build, sl_part part, const sl_placement *placement,
                         sl_vec3 point, float placed[3]);

/* Places a mesh's triangles, with their fronts anticlockwise. */
sl_status sl_build_triangles(sl_build *build, sl_part part, const sl_mesh *mesh,
                             const sl_placement *placement, sl_triangle *triangles);

/* The same for one of them. False if the build would refuse it. */
bool sl_place_mesh_triangle(const sl_mesh *mesh, const sl_placement *placement, size_t index,
                            sl_triangle *triangle);

/* Fails if a pair was not stored, or if overlaps have made too many. */
sl_status sl_build_check_pairs(sl_build *build, const sl_pairs *pairs, bool stored,
                               const char *what);

/* A counter that stops after that many steps. */
sl_work sl_limited_work(uint64_t steps);

/* Limits `work` by the size of the world, once its objects and clusters are known. */
void sl_build_limit_work(sl_build *build);

/* Fails once `work` has passed its limit, and blames the part that is being placed. */
sl_status sl_build_check_work(sl_build *build, sl_part part);

/* Groups pairs by owner, keeping their order. Returns false when memory ran out. */
bool sl_group_pairs(sl_pool *pool, const sl_pairs *pairs, size_t owner_count, sl_lists *lists);

/* The same in the world's pool. */
sl_status sl_build_lists(sl_build *build, const sl_pairs *pairs, size_t owner_count,
                         sl_lists *lists);

/* A tree whose leaves are the boxes that are not empty. With none, it is NULL. */
sl_status sl_build_box_tree(sl_build *build, const sl_box *boxes, size_t count,
                            const sl_bvh_node **nodes);

/* The world's tolerance, or rounding at the size of the box if that is more. */
double sl_build_tolerance(const sl_build *build, const sl_box *bounds);

/* Adds a step's own content to the world's hash. */
void sl_build_mix(sl_build *build, const void *data, size_t size);

/* The static mesh's tree for sight, and its occluder cache. `layers` is as for any tree. Returns
 * false when memory ran out. */
bool sl_build_sight_tree(sl_world_data *world, sl_team *team, const uint32_t *layers);

/* Adds an object that keeps a mesh of its own. The world must have room for it. */
sl_status sl_build_fixed(sl_build *build, sl_part part, sl_collision_mesh *mesh,
                         const sl_placement *placement, sl_object_info *info);

/* Once all are added and their meshes have trees, finds their bounds and builds their tree. */
sl_status sl_build_fixed_tree(sl_build *build, sl_object_info *infos);

/* Checks and stores the object's height field, unless an earlier object has the same one. */
sl_status sl_build_heights(sl_build *build, sl_part part, const sl_height_tree **tree);

/* Adds the object as a fixed mesh with those heights. */
sl_status sl_build_tile(sl_build *build, sl_part part, const sl_height_tree *tree,
                        const sl_placement *placement, sl_object_info *info);

typedef struct sl_facings {
    size_t up, down;
} sl_facings;

/* For a large tile that is tilted, the counts are estimates. */
sl_facings sl_count_tile_facings(const sl_terrain *terrain, const sl_tile *tile);

/* The meshes of box and sphere movers. Returns false when memory ran out. */
bool sl_build_unit_meshes(sl_world_data *world);

/* The steps, in order. */
sl_status sl_build_systems(sl_build *build);
sl_status sl_build_sharing(sl_build *build);
sl_status sl_build_objects(sl_build *build);
sl_status sl_build_terrain(sl_build *build);
sl_status sl_build_clusters(sl_build *build);
sl_status sl_build_portals(sl_build *build);
sl_status sl_build_links(sl_build *build);
sl_status sl_build_advice(sl_build *build);
sl_status sl_build_order(sl_build *build);
sl_status sl_build_members(sl_build *build);
sl_status sl_build_doors(sl_build *build);
sl_status sl_build_meshes(sl_build *build);
sl_status sl_build_ground(sl_build *build);
sl_status sl_build_ff7(sl_build *build);
sl_status sl_build_tfrags(sl_build *build);
sl_status sl_build_billboards(sl_build *build);
sl_status sl_build_volumes(sl_build *build);
sl_status sl_build_brushes(sl_build *build);
sl_status sl_build_keys(sl_build *build);
sl_status sl_build_hash(sl_build *build);

#endif
