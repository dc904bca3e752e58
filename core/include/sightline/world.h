/* Building a world from a scene, and querying it. */
#ifndef SIGHTLINE_WORLD_H
#define SIGHTLINE_WORLD_H

#include <sightline/queries.h>
#include <sightline/scene.h>

/* Immutable and reference-counted. Threads share it without locks. */
typedef struct sl_world sl_world;

/* Validates and copies the scene. The new world has one reference. A large build starts threads for
 * the processors that the caller may run on, with the caller's priority, and ends them before it
 * returns. The world is the same on any number. */
SL_API sl_status sl_world_create(const sl_scene *scene, sl_world **world, sl_error *error);

/* Zeros give what sl_world_create does. */
typedef struct sl_build_options {
    size_t threads; /* The most that work at once, the caller's included. */
    /* May be NULL. It runs on any of the build's threads, one at a time, with a percentage that
     * rises to at most 99. */
    void (*progress)(void *context, unsigned percent);
    void *context;
} sl_build_options;

SL_API sl_status sl_world_build(const sl_scene *scene, const sl_build_options *options,
                                sl_world **world, sl_error *error);

/* A problem whose status is SL_OK is a warning. */
typedef void sl_problem_handler(void *context, const sl_error *problem);

/* Reports everything that is wrong with a scene, where sl_world_create stops at the first error.
 * Returns what sl_world_create would. */
SL_API sl_status sl_scene_check(const sl_scene *scene, sl_problem_handler *report, void *context);

typedef struct sl_scene_size {
    size_t stored_triangles; /* A shared mesh counts once. */
    size_t build_bytes; /* For a large world, about the most memory that its build holds at once. */
} sl_scene_size;

/* It is far quicker than a build, and does not validate the scene. */
SL_API sl_status sl_scene_measure(const sl_scene *scene, sl_scene_size *size, sl_error *error);

/* Returns its argument. */
SL_API sl_world *sl_world_retain(sl_world *world);

/* Frees the world with its last reference. Accepts NULL. */
SL_API void sl_world_release(sl_world *world);

/* Valid as long as the world is. */
SL_API const sl_description *sl_world_describe(const sl_world *world);

/* The memory that it holds. This grows when a query first needs its tfrags or occluders. */
SL_API size_t sl_world_bytes(const sl_world *world);

/* Limits that growth. Any thread that queries the world may call the functions. */
typedef struct sl_memory_budget {
    /* Called first, with about the most that making `what` takes. To refuse the query, fill the
     * error and return its status. */
    sl_status (*reserve)(void *context, const char *what, size_t bytes, sl_error *error);
    /* Called afterwards, with what was reserved and what the world has kept. */
    void (*settle)(void *context, size_t reserved_bytes, size_t kept_bytes);
    void *context;
} sl_memory_budget;

/* Zeros remove the limit. No query may be running on the world. */
SL_API void sl_world_set_budget(sl_world *world, sl_memory_budget budget);

/* Every path gives the same answers, bit for bit. */
typedef enum sl_vector_path {
    /* The path that the environment variable SIGHTLINE_VECTOR names, else the machine's widest. */
    SL_VECTOR_AUTO = 0,
    SL_VECTOR_PORTABLE = 1,
    SL_VECTOR_AVX2 = 2,
    SL_VECTOR_AVX512 = 3,
} sl_vector_path;

/* "auto", "portable", "avx2" or "avx512". */
SL_API const char *sl_vector_path_name(sl_vector_path path);

/* One thread's working memory, good for any world. It grows to fit the largest query so far, after
 * which queries allocate nothing. */
typedef struct sl_scratch sl_scratch;

/* A path that the machine lacks is SL_UNSUPPORTED. */
SL_API sl_status sl_scratch_create(sl_vector_path path, sl_scratch **scratch, sl_error *error);

/* Accepts NULL. */
SL_API void sl_scratch_destroy(sl_scratch *scratch);

/* The path in use; never SL_VECTOR_AUTO. */
SL_API sl_vector_path sl_scratch_vector_path(const sl_scratch *scratch);

/* Tree nodes, triangles and portals looked at so far: a measure of work that needs no clock. */
SL_API uint64_t sl_scratch_steps(const sl_scratch *scratch);

/* To stop the call that is running, fill the error and return its status. */
typedef sl_status sl_checkpoint(void *context, sl_error *error);

/* Has the scratch's calls run the checkpoint after about every `interval` steps. NULL removes it.
 * It also runs again and again, with no steps between, while a call waits for another thread to
 * make the world's tfrags or occluders. It may sleep then. */
SL_API void sl_scratch_set_checkpoint(sl_scratch *scratch, uint64_t interval,
                                      sl_checkpoint *checkpoint, void *context);

/* Lets `views`, `watch` and `interest` use several threads, and gives the same answers.
 *
 * A spreader must call `job` with the scratch that it was set on. It may also call it once on each
 * of any other threads, with a scratch of the same vector path that is not otherwise in use. Each
 * call takes items until none is left. The spreader returns when all have returned. */
typedef void sl_spread_job(void *job_context, sl_scratch *scratch);
typedef void sl_spreader(void *context, sl_spread_job *job, void *job_context);

/* NULL removes it. */
SL_API void sl_scratch_set_spreader(sl_scratch *scratch, sl_spreader *spreader, void *context);

/* A query beyond one of these is refused with SL_LIMIT. */
enum {
    SL_MAX_ITEMS = 1 << 26,
    SL_MAX_ALL_PAIRS_POINTS = 1 << 14,
    SL_MAX_FLOORS = 1 << 22, /* In one result of SL_PICK_ALL. */
    SL_MAX_CAMERAS = 1 << 16,
    SL_MAX_LISTED = 1 << 24, /* Objects, movers, clusters or tfrags, in a result for many. */
};

/* A result points into the scratch and the world, and is valid until the scratch's next query.
 * Bad options fail the call. A bad item fails alone, through its status. */

SL_API sl_status sl_world_sight(const sl_world *world, sl_scratch *scratch,
                                const sl_sight_query *query, sl_sight_result *result,
                                sl_error *error);

SL_API sl_status sl_world_ground(const sl_world *world, sl_scratch *scratch,
                                 const sl_ground_query *query, sl_ground_result *result,
                                 sl_error *error);

SL_API sl_status sl_world_walk(const sl_world *world, sl_scratch *scratch,
                               const sl_walk_query *query, sl_walk_result *result, sl_error *error);

SL_API sl_status sl_world_snap(const sl_world *world, sl_scratch *scratch,
                               const sl_snap_query *query, sl_snap_result *result, sl_error *error);

SL_API sl_status sl_world_random_points(const sl_world *world, sl_scratch *scratch,
                                        const sl_random_points_query *query,
                                        sl_random_points_result *result, sl_error *error);

SL_API sl_status sl_world_sweep(const sl_world *world, sl_scratch *scratch,
                                const sl_sweep_query *query, sl_sweep_result *result,
                                sl_error *error);

SL_API sl_status sl_world_move(const sl_world *world, sl_scratch *scratch,
                               const sl_move_query *query, sl_move_result *result, sl_error *error);

SL_API sl_status sl_world_locks(const sl_world *world, sl_scratch *scratch, sl_locks_result *result,
                                sl_error *error);

SL_API sl_status sl_world_visible(const sl_world *world, sl_scratch *scratch,
                                  const sl_visible_query *query, sl_visible_result *result,
                                  sl_error *error);

SL_API sl_status sl_world_views(const sl_world *world, sl_scratch *scratch,
                                const sl_views_query *query, sl_views_result *result,
                                sl_error *error);

SL_API sl_status sl_world_explain(const sl_world *world, sl_scratch *scratch,
                                  const sl_explain_query *query, sl_explain_result *result,
                                  sl_error *error);

SL_API sl_status sl_world_trace(const sl_world *world, sl_scratch *scratch,
                                const sl_visible_query *query, sl_trace_result *result,
                                sl_error *error);

SL_API sl_status sl_world_locate(const sl_world *world, sl_scratch *scratch,
                                 const sl_locate_query *query, sl_locate_result *result,
                                 sl_error *error);

SL_API sl_status sl_world_doors(const sl_world *world, sl_scratch *scratch,
                                const sl_doors_query *query, sl_doors_result *result,
                                sl_error *error);

SL_API sl_status sl_world_movers(const sl_world *world, sl_scratch *scratch,
                                 sl_movers_result *result, sl_error *error);

SL_API sl_status sl_world_triangles(const sl_world *world, sl_scratch *scratch,
                                    const sl_triangles_query *query, sl_triangles_result *result,
                                    sl_error *error);

SL_API sl_status sl_world_placements(const sl_world *world, sl_scratch *scratch,
                                     const sl_placements_query *query, sl_placements_result *result,
                                     sl_error *error);

SL_API sl_status sl_world_samples(const sl_world *world, sl_scratch *scratch,
                                  const sl_samples_query *query, sl_samples_result *result,
                                  sl_error *error);

SL_API sl_status sl_world_shapes(const sl_world *world, sl_scratch *scratch,
                                 sl_shapes_result *result, sl_error *error);

SL_API sl_status sl_world_volume_triangles(const sl_world *world, sl_scratch *scratch,
                                           const sl_volume_triangles_query *query,
                                           sl_volume_triangles_result *result, sl_error *error);

SL_API sl_status sl_world_clip(const sl_world *world, sl_scratch *scratch,
                               const sl_clip_query *query, sl_clip_result *result, sl_error *error);

SL_API sl_status sl_world_clip_views(const sl_world *world, sl_scratch *scratch,
                                     const sl_clip_views_query *query, sl_clip_views_result *result,
                                     sl_error *error);

SL_API sl_status sl_world_billboards(const sl_world *world, sl_scratch *scratch,
                                     const sl_billboards_query *query, sl_billboards_result *result,
                                     sl_error *error);

SL_API sl_status sl_world_billboard_set(const sl_world *world, sl_scratch *scratch,
                                        const sl_billboard_set_query *query,
                                        sl_billboard_set_result *result, sl_error *error);

SL_API sl_status sl_world_tfrags(const sl_world *world, sl_scratch *scratch,
                                 const sl_tfrags_query *query, sl_tfrags_result *result,
                                 sl_error *error);

#endif
