/* The static mesh's tree for sight. A level of ordinary size is first given a quick tree, to find
 * where lines of sight run. Its own tree and its occluder cache are then fitted to those. */
#include "build/build.h"
#include "build/occluders/cache.h"
#include "build/occluders/eyes.h"
#include "build/occluders/likely_lines.h"

enum {
    LEAST_FITTED_TRIANGLES = 64 /* A smaller tree is one node. */
};

static bool build_fitted(sl_world_data *world, sl_team *team, const uint32_t *layers,
                         sl_pool *temporary) {
    const sl_collision_mesh *mesh = &world->mesh;
    sl_tree_source source = {world->description.up, mesh->triangles, layers,
                             .count = mesh->triangle_count};
    sl_point_run eyes = {0};
    if (source.count >= LEAST_FITTED_TRIANGLES && source.count <= SL_MANY_TRIANGLES &&
        !sl_spread_eyes(world, temporary, &eyes)) {
        return false;
    }
    if (eyes.count > 0) {
        sl_triangle_tree draft;
        source.is_draft = true;
        if (!sl_triangle_tree_fit(&draft, temporary, team, &source) ||
            !sl_draw_likely_lines(world, &draft, eyes, temporary, &source.sample)) {
            return false;
        }
        source.is_draft = false;
    }
    return sl_triangle_tree_fit(&world->mesh.trees[SL_SIGHT_TREE], &world->pool, team, &source) &&
           (eyes.count == 0 || sl_occluder_cache_build(world, team, layers, eyes, temporary));
}

bool sl_build_sight_tree(sl_world_data *world, sl_team *team, const uint32_t *layers) {
    sl_pool temporary = {0};
    bool built = build_fitted(world, team, layers, &temporary);
    sl_pool_free(&temporary);
    return built;
}
