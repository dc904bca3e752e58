#include "queries/character/solids.h"

#include "accel/centroids.h"
#include "build/build.h"

#include <stdlib.h>

enum {
    LEAF_FACES = 6, /* Keeps the tree to about 16 bytes a triangle. */
    MAX_FACES = 1 << (32 - SL_SOLIDS_COUNT_BITS),
};

typedef struct builder {
    const sl_world *world;
    sl_solids *solids;
    sl_centroid *spots;
    SL_ARRAY(sl_solids_node) nodes;
    bool out_of_memory;
} builder;

typedef struct run {
    size_t first;
    size_t count;
} run;

static sl_box face_box(const builder *build, int32_t face) {
    return sl_triangle_box(face >= 0 ? &build->world->triangles[face]
                                     : &build->solids->door_triangles[SL_FIRST_DOOR_FACE - face]);
}

/* Splits the longest run until there is one for each child. Returns their number. */
static int divide(builder *build, run runs[SL_SOLIDS_WIDTH], int depth) {
    int count = 1;
    for (; count < SL_SOLIDS_WIDTH; count++) {
        run *longest = runs;
        for (int i = 1; i < count; i++) {
            longest = runs[i].count > longest->count ? &runs[i] : longest;
        }
        if (longest->count <= 2) {
            break;
        }
        size_t low = depth < SL_SOLIDS_SORTED_DEPTH
                         ? sl_centroids_split(&build->spots[longest->first], longest->count)
                         : longest->count / 2;
        runs[count] = (run){longest->first + low, longest->count - low};
        longest->count = low;
    }
    return count;
}

static uint32_t add_leaf(const builder *build, run faces, sl_box *bounds) {
    for (size_t i = 0; i < faces.count; i++) {
        sl_box box = face_box(build, (int32_t)build->spots[faces.first + i].item);
        sl_box_add_box(bounds, &box);
    }
    return (uint32_t)(faces.first << SL_SOLIDS_COUNT_BITS | faces.count);
}

static uint32_t add_node(builder *build, run faces, int depth, sl_box *bounds) {
    size_t index = build->nodes.count;
    sl_solids_node node = {0};
    if (!SL_PUSH(build->nodes, node)) {
        build->out_of_memory = true;
        return 0;
    }
    run runs[SL_SOLIDS_WIDTH] = {faces};
    int count = divide(build, runs, depth);
    for (int i = 0; i < SL_SOLIDS_WIDTH; i++) {
        sl_box box = sl_box_empty();
        if (i < count) {
            node.children[i] = runs[i].count <= LEAF_FACES
                                   ? add_leaf(build, runs[i], &box)
                                   : add_node(build, runs[i], depth + 1, &box);
        }
        for (int axis = 0; axis < 3; axis++) {
            node.min[axis][i] = box.min[axis];
            node.max[axis][i] = box.max[axis];
        }
        sl_box_add_box(bounds, &box);
    }
    build->nodes.items[index] = node;
    return (uint32_t)index << SL_SOLIDS_COUNT_BITS;
}

/* Also finds the typical size, as a geometric mean, which a few huge triangles do not sway. */
static size_t list_faces(builder *build, size_t door_count) {
    const sl_world *world = build->world;
    size_t count = 0;
    int64_t exponents = 0;
    int32_t end = (int32_t)world->description.triangle_count;
    for (int32_t face = SL_FIRST_DOOR_FACE + 1 - (int32_t)door_count; face < end; face++) {
        if (face <= SL_FIRST_DOOR_FACE ||
            (face >= 0 && (world->description.objects[world->triangle_objects[face]].flags &
                           (SL_OBJECT_GROUND | SL_OBJECT_BLOCKS_MOVEMENT)))) {
            sl_box box = face_box(build, face);
            int exponent;
            frexp(sl_largest_coordinate(sl_box_half_size(&box)), &exponent);
            exponents += exponent;
            build->spots[count++] = sl_centroid_of(&box, (uint32_t)face);
        }
    }
    build->solids->typical_size = count > 0 ? ldexp(1, (int)(exponents / (int64_t)count)) : 1;
    return count;
}

static bool build_tree(builder *build, sl_pool *pool, size_t door_count) {
    size_t count = list_faces(build, door_count);
    sl_box bounds = sl_box_empty();
    add_node(build, (run){0, count}, 0, &bounds);
    int32_t *faces = sl_pool_allocate(pool, count, sizeof *faces);
    for (size_t i = 0; faces && i < count; i++) {
        faces[i] = (int32_t)build->spots[i].item;
    }
    build->solids->faces = faces;
    build->solids->nodes =
        sl_pool_copy(pool, build->nodes.items, build->nodes.count, sizeof(sl_solids_node));
    return faces && build->solids->nodes && !build->out_of_memory;
}

sl_status sl_build_solids(sl_build *build) {
    sl_world *world = build->world;
    size_t door_count = build->door_triangles.count;
    size_t most = world->description.triangle_count + door_count;
    if (most >= MAX_FACES) {
        return SL_REFUSE(build, SL_LIMIT, sl_build_whole(build),
                         "has %zu triangles with those of its doors; the limit is %d", most,
                         MAX_FACES - 1);
    }
    sl_solids *solids = sl_pool_allocate(&world->pool, 1, sizeof *solids);
    if (!solids) {
        return SL_FAIL_MEMORY(build->error);
    }
    world->solids = solids;
    solids->door_triangles =
        sl_pool_copy(&world->pool, build->door_triangles.items, door_count, sizeof(sl_triangle));
    solids->door_portals =
        sl_pool_copy(&world->pool, build->door_triangle_portals.items, door_count, sizeof(int32_t));
    builder tree = {
        .world = world, .solids = solids, .spots = calloc(most + 1, sizeof(sl_centroid))};
    bool built = solids->door_triangles && solids->door_portals && tree.spots &&
                 build_tree(&tree, &world->pool, door_count);
    free(tree.spots);
    free(tree.nodes.items);
    return built ? SL_OK : SL_FAIL_MEMORY(build->error);
}
