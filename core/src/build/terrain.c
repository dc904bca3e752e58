/* Height fields, and their placements. */
#include "build/build.h"
#include "math/plan.h"

enum {
    FACING_SAMPLES = 1 << 20 /* For all tiles together. */
};

static sl_status check_field(sl_build *build, sl_part part, const sl_height_field *field) {
    if (!sl_height_field_has_valid_size(field)) {
        return SL_REFUSE(build, field->columns < 2 || field->rows < 2 ? SL_INVALID : SL_LIMIT, part,
                         "has a height field of %zu by %zu samples; it needs 2 by 2, and the limit "
                         "is %d in all",
                         field->columns, field->rows, SL_MAX_SAMPLES);
    }
    if (!field->samples == !field->float_samples) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "has a height field that needs either 16-bit samples or floats");
    }
    for (int i = 0; i < 2; i++) {
        if (!(field->spacing[i] >= 0x1p-30 && field->spacing[i] <= SL_MAX_COORDINATE)) {
            return SL_REFUSE(
                build, SL_INVALID, part,
                "has a height field whose spacing is %g; it must be from 2^-30 to 2^30",
                field->spacing[i]);
        }
    }
    if (!(fabs(field->scale) <= SL_MAX_COORDINATE)) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "has a height field whose scale is %g; it must be within 2^30",
                         field->scale);
    }
    return SL_OK;
}

static void mix_tree(sl_build *build, const sl_height_tree *tree) {
    const double sizes[5] = {tree->columns, tree->rows, tree->spacing[0], tree->spacing[1],
                             tree->scale};
    sl_build_mix(build, sizes, sizeof sizes);
    sl_build_mix(build, sl_sample_address(tree, 0),
                 sl_height_tree_sample_count(tree) *
                     (tree->samples ? sizeof(uint16_t) : sizeof(float)));
    if (tree->present) {
        sl_build_mix(build, tree->present, sl_height_tree_word_count(tree) * sizeof *tree->present);
    }
}

static sl_status make_tree(sl_build *build, sl_part part, const sl_height_field *field,
                           const sl_height_tree **made) {
    SL_TRY(check_field(build, part, field));
    sl_height_tree *tree = sl_pool_allocate(&build->world->pool, 1, sizeof *tree);
    if (!tree || !sl_height_tree_build(tree, &build->world->pool, &build->team, field)) {
        return SL_FAIL_MEMORY(build->error);
    }
    if (tree->triangle_count == 0) {
        return SL_REFUSE(build, SL_INVALID, part, "has a height field that is all holes");
    }
    if (!(tree->bounds.min[1] >= -SL_MAX_COORDINATE && tree->bounds.max[1] <= SL_MAX_COORDINATE)) {
        return SL_REFUSE(build, SL_LIMIT, part, "has heights from %g to %g, which is beyond 2^30",
                         tree->bounds.min[1], tree->bounds.max[1]);
    }
    mix_tree(build, tree);
    *made = tree;
    return SL_OK;
}

sl_status sl_build_heights(sl_build *build, sl_part part, const sl_height_tree **tree) {
    const sl_world_data *world = build->world;
    const sl_height_field *field = build->scene->objects[part.index].height_field;
    if (build->scene->objects[part.index].mesh.triangle_count > 0) {
        return SL_REFUSE(build, SL_INVALID, part, "has both a mesh and a height field");
    }
    int32_t first_user = sl_hash_table_get(&build->field_users, (uintptr_t)field);
    int32_t fixed = first_user == SL_NONE ? SL_NONE : world->storage[first_user].fixed;
    sl_build_mix(build, &fixed, sizeof fixed);
    if (fixed != SL_NONE) {
        *tree = world->fixed.meshes[fixed].mesh->heights;
        return SL_OK;
    }
    if (!sl_hash_table_reserve(&build->field_users, 1)) {
        return SL_FAIL_MEMORY(build->error);
    }
    sl_hash_table_set(&build->field_users, (uintptr_t)field, (int32_t)part.index);
    return make_tree(build, part, field, tree);
}

static sl_status check_surface(sl_build *build, sl_part part, uint16_t surface) {
    size_t count = build->world->description.surface_count;
    return surface < count
               ? SL_OK
               : SL_REFUSE(build, SL_INVALID, part, "uses surface %d of %zu", surface, count);
}

static sl_status copy_faces(sl_build *build, sl_part part, size_t count, sl_collision_mesh *mesh) {
    const sl_object *object = &build->scene->objects[part.index];
    sl_pool *pool = &build->world->pool;
    if ((object->surfaces &&
         !(mesh->surfaces = sl_pool_copy(pool, object->surfaces, count, sizeof(uint16_t)))) ||
        (object->translucent &&
         !(mesh->translucent = sl_pool_copy(pool, object->translucent, count, 1)))) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < (object->surfaces ? count : 1); i++) {
        SL_TRY(
            check_surface(build, part, object->surfaces ? object->surfaces[i] : object->surface));
    }
    sl_build_mix(build, object->surfaces ? object->surfaces : &object->surface,
                 (object->surfaces ? count : 1) * sizeof object->surface);
    sl_build_mix(build, object->translucent, object->translucent ? count : 0);
    return SL_OK;
}

sl_status sl_build_tile(sl_build *build, sl_part part, const sl_height_tree *tree,
                        const sl_placement *placement, sl_object_info *info) {
    const sl_object *object = &build->scene->objects[part.index];
    sl_world_data *world = build->world;
    size_t count = tree->triangle_count;
    sl_collision_mesh *mesh = sl_pool_allocate(&world->pool, 1, sizeof *mesh);
    if (!mesh) {
        return SL_FAIL_MEMORY(build->error);
    }
    int32_t original = world->storage[build->originals[part.index]].fixed;
    if (original == SL_NONE) {
        SL_TRY(copy_faces(build, part, count, mesh));
    } else {
        mesh->surfaces = world->fixed.meshes[original].mesh->surfaces;
        mesh->translucent = world->fixed.meshes[original].mesh->translucent;
        sl_build_mix(build, &original, sizeof original);
    }
    mesh->heights = tree;
    mesh->triangle_count = count;
    mesh->bounds = tree->bounds;
    sl_placement whole = sl_height_field_placement(placement, world->description.up);
    if (isnan(sl_placement_inverse(&whole).rows[0])) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "has a placement that flattens its height field; for level ground, give "
                         "the height field itself a scale of 0");
    }
    SL_TRY(sl_build_fixed(build, part, mesh, &whole, info));
    world->fixed.meshes[world->fixed.count - 1].box_surface = object->surface;
    return SL_OK;
}

static sl_tile make_tile(const sl_build *build, const sl_placed_mesh *placed) {
    const sl_height_tree *tree = placed->mesh->heights;
    const double *rows = placed->placement.rows;
    sl_tile tile = {placed, .min[SL_CELL_DIAGONAL] = -INFINITY, .max[SL_CELL_DIAGONAL] = INFINITY};
    tile.first_user = sl_hash_table_get(
        &build->field_users, (uintptr_t)build->scene->objects[placed->object].height_field);
    /* The second term covers the rounding of doubles. */
    double size = sl_box_size(&placed->bounds) + 0x1p-100 +
                  0x1p-24 * sl_largest_coordinate((sl_vec3){rows[3], rows[7], rows[11]});
    for (int axis = 0; axis < 3; axis++) {
        double scale = axis == SL_CELL_HEIGHT ? 1 : 1 / tree->spacing[axis / 2];
        double gain = 0;
        for (int i = 0; i < 4; i++) {
            tile.to_cells[i][axis] = placed->inverse.rows[4 * axis + i] * scale;
            gain += i < 3 ? fabs(tile.to_cells[i][axis]) : 0;
        }
        tile.min[axis] = tree->bounds.min[axis] * scale;
        tile.max[axis] = tree->bounds.max[axis] * scale;
        /* A vertex is rounded to floats in the field's own space, and again in the world's. That
         * moves it by at most 2^-24 of this. An end rests on a triangle from 8 times as far, and
         * the tests in floats round a few times more. */
        double reach = sl_max(tile.max[axis], -tile.min[axis]) + gain * size;
        tile.padding[axis] = 0x1p-19 * reach + 0x1p-100;
        tile.margin += axis == SL_CELL_HEIGHT ? 0 : 0x1p-22 * reach;
    }
    for (int i = 0; i < 4; i++) {
        tile.to_cells[i][SL_CELL_DIAGONAL] =
            tile.to_cells[i][SL_CELL_ROW] - tile.to_cells[i][SL_CELL_COLUMN];
    }
    tile.padding[SL_CELL_DIAGONAL] = tile.padding[SL_CELL_ROW] + tile.padding[SL_CELL_COLUMN];
    sl_plan_axes axes = sl_plan_axes_for(placed->up);
    sl_triangle first = sl_place_triangle(placed, 0);
    tile.is_upright = rows[4 * axes.across + 1] == 0 && rows[4 * axes.along + 1] == 0 &&
                      tile.margin < 0.125 && sl_triangle_upness(&first, placed->up) > 0;
    return tile;
}

sl_status sl_build_terrain(sl_build *build) {
    sl_world_data *world = build->world;
    size_t most = 0;
    for (size_t i = 0; i < world->fixed.count; i++) {
        most += world->fixed.meshes[i].mesh->heights != NULL;
    }
    if (most == 0) {
        return SL_OK;
    }
    sl_tile *tiles = sl_pool_allocate(&world->pool, most, sizeof *tiles);
    if (!tiles) {
        return SL_FAIL_MEMORY(build->error);
    }
    world->terrain.tiles = tiles;
    for (size_t i = 0; i < world->fixed.count; i++) {
        const sl_placed_mesh *placed = &world->fixed.meshes[i];
        if (placed->mesh->heights) {
            ((sl_collision_mesh *)placed->mesh)->tile = &tiles[world->terrain.count];
            tiles[world->terrain.count++] = make_tile(build, placed);
        }
    }
    return SL_OK;
}

sl_facings sl_count_tile_facings(const sl_terrain *terrain, const sl_tile *tile) {
    size_t count = tile->placed->mesh->triangle_count;
    if (tile->is_upright) {
        return (sl_facings){count, 0};
    }
    sl_facings found = {0, 0};
    for (size_t i = 0, stride = (count * terrain->count / FACING_SAMPLES) | 1; i < count;
         i += stride) {
        sl_triangle triangle = sl_place_triangle(tile->placed, (int32_t)i);
        double upness = sl_triangle_upness(&triangle, tile->placed->up);
        size_t share = count - i < stride ? count - i : stride;
        found.up += upness > 0 ? share : 0;
        found.down += upness < 0 ? share : 0;
    }
    return found;
}
