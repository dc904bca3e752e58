/* Chooses a world's ground triangles, and says why there are none. */
#include "build/build.h"
#include "math/plan.h"

#include <stdlib.h>

enum {
    TRIANGLES_PER_RANGE = 1 << 16
};

static sl_status explain_no_ground(sl_build *build, size_t flagged, size_t facing_down) {
    char up = build->scene->up == SL_AXIS_Y ? 'Y' : 'Z';
    char other = build->scene->up == SL_AXIS_Y ? 'Z' : 'Y';
    sl_part whole = sl_build_whole(build);
    if (flagged == 0) {
        return sl_build_warn(build, whole, "has no ground: no object with triangles is ground");
    }
    if (facing_down > 0) {
        return sl_build_warn(build, whole,
                             "has no ground: with %c up, triangles face down but none up; the "
                             "winding is probably reversed, as in a left-handed export; try "
                             "--winding cw, or \"winding\" in a world file",
                             up);
    }
    return sl_build_warn(build, whole,
                         "has no ground: with %c up, every triangle is a wall; the up axis is "
                         "probably %c; try --up %c, or \"up\" in a world file",
                         up, other, other == 'Z' ? 'z' : 'y');
}

/* How many of a mesh's triangles face each way along each of its axes. */
typedef struct facing_counts {
    size_t forward[3], backward[3];
} facing_counts;

static facing_counts count_facings(const sl_collision_mesh *mesh) {
    facing_counts counts = {{0}, {0}};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        sl_vec3 normal = sl_triangle_normal(&mesh->triangles[i]);
        const double along[3] = {normal.x, normal.y, normal.z};
        for (int axis = 0; axis < 3; axis++) {
            counts.forward[axis] += along[axis] > 0;
            counts.backward[axis] += along[axis] < 0;
        }
    }
    return counts;
}

/* A placement is counted as if the mesh's axis that is nearest to upright were upright. */
static bool count_shared_ground(sl_build *build, size_t *flagged, size_t *facing_down) {
    sl_world_data *world = build->world;
    facing_counts *counts =
        sl_pool_allocate(&build->temporary, world->shared_mesh_count, sizeof *counts);
    for (size_t i = 0; counts && i < world->shared_mesh_count; i++) {
        counts[i] = count_facings(&world->shared_meshes[i]);
    }
    for (size_t i = 0; counts && i < world->fixed.count; i++) {
        const sl_placed_mesh *placed = &world->fixed.meshes[i];
        int32_t mesh = build->shared_mesh_of[placed->object];
        if (mesh == SL_NONE || !(placed->flags & SL_OBJECT_GROUND)) {
            continue;
        }
        const double *rise = &placed->placement.rows[4 * sl_plan_axes_for(placed->up).up];
        int axis = fabs(rise[0]) > fabs(rise[1]) ? 0 : 1;
        axis = fabs(rise[axis]) > fabs(rise[2]) ? axis : 2;
        size_t up = (rise[axis] < 0 ? counts[mesh].backward : counts[mesh].forward)[axis];
        size_t down = (rise[axis] < 0 ? counts[mesh].forward : counts[mesh].backward)[axis];
        bool two_sided = placed->flags & SL_OBJECT_TWO_SIDED;
        world->description.ground_triangle_count += two_sided ? up + down : up;
        *facing_down += two_sided ? 0 : down;
        *flagged += placed->mesh->triangle_count;
    }
    return counts;
}

static void count_terrain_ground(sl_world_data *world, size_t *flagged, size_t *facing_down) {
    for (size_t i = 0; i < world->terrain.count; i++) {
        const sl_tile *tile = &world->terrain.tiles[i];
        if (tile->placed->flags & SL_OBJECT_GROUND) {
            sl_facings facings = sl_count_tile_facings(&world->terrain, tile);
            world->description.ground_triangle_count += facings.up;
            *facing_down += facings.down;
            *flagged += tile->placed->mesh->triangle_count;
        }
    }
}

typedef struct ground_choice {
    const sl_world_data *world;
    uint32_t *chosen; /* By triangle: its number if it is ground, or else UINT32_MAX. */
    atomic_size_t flagged, facing_down;
} ground_choice;

static bool choose_ground(void *context, size_t first, size_t end) {
    ground_choice *choice = context;
    const sl_description *description = &choice->world->description;
    const sl_collision_mesh *mesh = &choice->world->mesh;
    size_t flagged = 0;
    size_t facing_down = 0;
    for (size_t i = first; i < end; i++) {
        bool is_flagged = description->objects[mesh->owners[i]].flags & SL_OBJECT_GROUND;
        double up = is_flagged ? sl_triangle_upness(&mesh->triangles[i], description->up) : 0;
        choice->chosen[i] = up > 0 ? (uint32_t)i : UINT32_MAX;
        facing_down += up < 0;
        flagged += is_flagged;
    }
    choice->flagged += flagged;
    choice->facing_down += facing_down;
    return true;
}

sl_status sl_build_ground(sl_build *build) {
    sl_world_data *world = build->world;
    sl_description *description = &world->description;
    uint32_t *chosen = malloc((world->mesh.triangle_count + 1) * sizeof *chosen);
    if (!chosen) {
        return SL_FAIL_MEMORY(build->error);
    }
    ground_choice choice = {.world = world, .chosen = chosen};
    sl_parallel_for(&build->team, world->mesh.triangle_count, TRIANGLES_PER_RANGE, choose_ground,
                    &choice);
    size_t count = 0;
    for (size_t i = 0; i < world->mesh.triangle_count; i++) {
        chosen[count] = chosen[i];
        count += chosen[i] != UINT32_MAX;
    }
    size_t flagged = choice.flagged;
    size_t facing_down = choice.facing_down;
    description->ground_triangle_count = count;
    bool built = sl_grid_build(&world->mesh.grid, &world->pool, &build->team, description->up,
                               world->mesh.triangles, chosen, count);
    free(chosen);
    if (!built || !count_shared_ground(build, &flagged, &facing_down)) {
        return SL_FAIL_MEMORY(build->error);
    }
    count_terrain_ground(world, &flagged, &facing_down);
    return description->ground_triangle_count > 0 ? SL_OK
                                                  : explain_no_ground(build, flagged, facing_down);
}
