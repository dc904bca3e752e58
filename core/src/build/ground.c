/* Chooses a world's ground triangles, and says why there are none. */
#include "build/build.h"
#include "math/plan.h"

#include <stdlib.h>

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

sl_status sl_build_ground(sl_build *build) {
    sl_world_data *world = build->world;
    sl_description *description = &world->description;
    uint32_t *chosen = malloc((description->triangle_count + 1) * sizeof *chosen);
    if (!chosen) {
        return SL_FAIL_MEMORY(build->error);
    }
    size_t count = 0;
    size_t flagged = 0;
    size_t facing_down = 0;
    for (size_t i = 0; i < description->triangle_count; i++) {
        if (description->objects[world->mesh.owners[i]].flags & SL_OBJECT_GROUND) {
            double up = sl_triangle_upness(&world->mesh.triangles[i], description->up);
            chosen[count] = (uint32_t)i;
            count += up > 0;
            facing_down += up < 0;
            flagged++;
        }
    }
    description->ground_triangle_count = count;
    bool built = sl_grid_build(&world->mesh.grid, &world->pool, &build->team, description->up,
                               world->mesh.triangles, chosen, count);
    free(chosen);
    if (!built) {
        return SL_FAIL_MEMORY(build->error);
    }
    return count > 0 ? SL_OK : explain_no_ground(build, flagged, facing_down);
}
