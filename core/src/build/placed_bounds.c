/* Each side of a placed mesh's bounds is how far the mesh reaches in some direction of its own
 * space. One direction is searched for in the mesh's tree. Many are divided into ever narrower
 * groups, and each group keeps only the vertices that may be the farthest for one of them. */
#include "build/placed_bounds.h"

#include "accel/centroids.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    SIDES = 6, /* The least x, y and z, and then the greatest. */
    /* A search usually opens a few boxes. It would open all of them for a slope that its placement
     * lays level, so each has a limit. Past it, the bounds are loose. */
    OPENINGS_EACH = 64,
    OPENINGS_TO_SHARE = 1 << 22, /* More, shared among the placed triangles. */

    PLACEMENTS_PER_RANGE = 1 << 13,
    VERTICES_PER_SEARCH = 64, /* Trying this many takes less time than a search. */
    FEW_VERTICES = 8,         /* Too few to be worth narrowing down. */
    MAX_DEPTH = 24,
};

/* The search for how far a placed mesh reaches along one of the world's axes. */
typedef struct reach_search {
    const sl_collision_mesh *mesh;
    double row[4]; /* Of the placement, or its negation. */
    double farthest;
    size_t openings_left;
} reach_search;

/* Summed as sl_placement_point does, so that no point in a box gets past the box's own reach. */
static double reach_of(const double row[4], double x, double y, double z) {
    return row[0] * x + row[1] * y + row[2] * z + row[3];
}

static void search_leaf(reach_search *search, const sl_triangle_leaf *leaf) {
    for (int lane = 0; lane < SL_BVH_WIDTH && leaf->layers[lane] != 0; lane++) {
        const sl_triangle *triangle = &search->mesh->triangles[leaf->triangles[lane]];
        for (int i = 0; i < 3; i++) {
            const float *vertex = triangle->vertices[i];
            search->farthest =
                sl_max(search->farthest, reach_of(search->row, vertex[0], vertex[1], vertex[2]));
        }
    }
}

/* Opens the children that may reach farthest first, until none can beat the best vertex. */
static void search_node(reach_search *search, const sl_bvh_node *node) {
    const sl_triangle_tree *tree = search->mesh->trees;
    const double *row = search->row;
    double reaches[SL_BVH_WIDTH];
    for (int lane = 0; lane < SL_BVH_WIDTH; lane++) {
        double reach =
            reach_of(row, node->bounds[0][row[0] > 0][lane], node->bounds[1][row[1] > 0][lane],
                     node->bounds[2][row[2] > 0][lane]);
        reaches[lane] = node->children[lane] != 0 ? reach : -INFINITY;
    }
    for (;;) {
        int best = 0;
        for (int lane = 1; lane < SL_BVH_WIDTH; lane++) {
            best = reaches[lane] > reaches[best] ? lane : best;
        }
        if (reaches[best] <= search->farthest) {
            return;
        }
        if (search->openings_left == 0) {
            search->farthest = reaches[best];
            return;
        }
        search->openings_left--;
        reaches[best] = -INFINITY;
        uint32_t child = node->children[best];
        if (child & SL_BVH_LEAF) {
            search_leaf(search, &tree->leaves[child & ~SL_BVH_LEAF]);
        } else {
            search_node(search, &tree->nodes[child]);
        }
    }
}

/* Placements of one mesh. */
typedef struct placements {
    sl_world_data *world;
    const sl_collision_mesh *mesh;
    size_t openings; /* For each search. */
} placements;

/* A side's item is SIDES times its fixed mesh, plus its place among the six. */
static void find_side(const placements *self, uint32_t item, const sl_vec3 *vertices,
                      size_t count) {
    sl_placed_mesh *placed = &self->world->fixed.meshes[item / SIDES];
    const double *row = &placed->placement.rows[4 * (item % 3)];
    double sign = item % SIDES < 3 ? -1 : 1;
    reach_search search = {self->mesh,
                           {sign * row[0], sign * row[1], sign * row[2], sign * row[3]},
                           -INFINITY,
                           self->openings};
    if (count == 0 || count > VERTICES_PER_SEARCH) {
        search_node(&search, self->mesh->trees->nodes);
    } else {
        for (const sl_vec3 *each = vertices; each < vertices + count; each++) {
            search.farthest =
                sl_max(search.farthest, reach_of(search.row, each->x, each->y, each->z));
        }
    }
    (sign < 0 ? placed->bounds.min : placed->bounds.max)[item % 3] =
        (float)(sign * search.farthest) + 0.0F;
}

/* Moves to the front the vertices that may be the farthest in one of the directions, and returns
 * their count. The rest lie behind one vertex in all of them, by more than any rounding. */
static size_t narrow(const placements *self, const sl_box *directions, sl_vec3 *vertices,
                     size_t count) {
    sl_vec3 middle = sl_box_center(directions);
    sl_vec3 spread = sl_add(sl_box_half_size(directions), (sl_vec3){0x1p-20, 0x1p-20, 0x1p-20});
    double rounding = 0x1p-40 * sl_box_size(&self->mesh->bounds);
    sl_vec3 leader = vertices[0];
    for (size_t i = 1; i < count; i++) {
        leader = sl_dot(middle, vertices[i]) > sl_dot(middle, leader) ? vertices[i] : leader;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        sl_vec3 vertex = vertices[i];
        sl_vec3 lead = sl_sub(leader, vertex);
        double least_lead = sl_dot(middle, lead) -
                            sl_dot(spread, (sl_vec3){fabs(lead.x), fabs(lead.y), fabs(lead.z)});
        vertices[i] = vertices[kept];
        vertices[kept] = vertex;
        kept += least_lead <= rounding;
    }
    return kept;
}

/* A side's centre is its direction. With no vertices, each side is searched for. */
static void find_sides(const placements *self, sl_centroid *sides, size_t side_count,
                       sl_vec3 *vertices, size_t count, int depth) {
    if (count <= FEW_VERTICES || count > side_count * VERTICES_PER_SEARCH || side_count < 2 ||
        depth == MAX_DEPTH) {
        for (size_t i = 0; i < side_count; i++) {
            find_side(self, sides[i].item, vertices, count);
        }
        return;
    }
    sl_box directions = sl_box_empty();
    for (size_t i = 0; i < side_count; i++) {
        sl_box_add_point(&directions, sides[i].center);
    }
    count = narrow(self, &directions, vertices, count);
    size_t low = sl_centroids_split(sides, side_count);
    find_sides(self, sides, low, vertices, count, depth + 1);
    find_sides(self, sides + low, side_count - low, vertices, count, depth + 1);
}

/* Along one of the mesh's own axes, its box reaches as far as its vertices do. So only the other
 * sides are listed. */
static size_t list_sides(const sl_world_data *world, uint32_t fixed, sl_centroid *sides) {
    size_t count = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double *row = &world->fixed.meshes[fixed].placement.rows[4 * axis];
        if ((row[0] != 0) + (row[1] != 0) + (row[2] != 0) > 1) {
            double size = sl_largest_coordinate((sl_vec3){row[0], row[1], row[2]});
            float x = (float)(row[0] / size);
            float y = (float)(row[1] / size);
            float z = (float)(row[2] / size);
            sides[count++] = (sl_centroid){{-x, -y, -z}, SIDES * fixed + axis};
            sides[count++] = (sl_centroid){{x, y, z}, SIDES * fixed + 3 + axis};
        }
    }
    return count;
}

typedef SL_ARRAY(sl_vec3) vertex_list;

static bool list_distinct_vertices(const sl_collision_mesh *mesh, vertex_list *list) {
    sl_hash_table places = {0};
    bool has_room = true;
    for (size_t i = 0; has_room && i < 3 * mesh->triangle_count; i++) {
        const float *corner = mesh->triangles[i / 3].vertices[i % 3];
        sl_vec3 vertex = sl_vec3_load(corner);
        uint64_t hash = XXH3_64bits(corner, sizeof(float[3]));
        int32_t known = sl_hash_table_get(&places, hash);
        if (known == SL_NONE || sl_largest_coordinate(sl_sub(list->items[known], vertex)) > 0) {
            has_room = sl_hash_table_reserve(&places, 1) && SL_PUSH(*list, vertex);
            if (has_room) {
                sl_hash_table_set(&places, hash, (int32_t)list->count - 1);
            }
        }
    }
    free(places.entries);
    return has_room;
}

/* The fixed meshes all have one mesh. */
static bool find_bounds(sl_world_data *world, const uint32_t *fixed, size_t count) {
    sl_placed_mesh *first = &world->fixed.meshes[*fixed];
    const sl_collision_mesh *mesh = first->mesh;
    size_t share = OPENINGS_TO_SHARE * mesh->triangle_count / world->description.triangle_count;
    placements self = {world, mesh, OPENINGS_EACH + share / SIDES};
    if (mesh->heights) {
        first->bounds =
            sl_height_tree_placed_bounds(mesh->heights, &first->placement, SIDES * self.openings);
        return true;
    }
    sl_centroid *sides = malloc((SIDES * count + 1) * sizeof *sides);
    size_t side_count = 0;
    for (size_t i = 0; sides && i < count; i++) {
        side_count += list_sides(world, fixed[i], sides + side_count);
    }
    vertex_list vertices = {0};
    /* Listing a triangle's corners takes about as long as a search. */
    bool listed =
        sides && (mesh->triangle_count > side_count || list_distinct_vertices(mesh, &vertices));
    if (listed) {
        find_sides(&self, sides, side_count, vertices.items, vertices.count, 0);
    }
    free(vertices.items);
    free(sides);
    return listed;
}

typedef struct bounds_job {
    sl_world_data *world;
    sl_lists by_mesh; /* The height fields come last. */
} bounds_job;

static bool find_bounds_in_range(void *data, size_t first, size_t end) {
    const bounds_job *job = data;
    const sl_placed_mesh *meshes = job->world->fixed.meshes;
    const uint32_t *fixed = job->by_mesh.items;
    bool found = true;
    for (size_t next = first; found && first < end; first = next) {
        while (next < end && meshes[fixed[next]].mesh == meshes[fixed[first]].mesh) {
            next++;
        }
        found = find_bounds(job->world, fixed + first, next - first);
    }
    return found;
}

bool sl_find_placed_bounds(sl_build *build) {
    sl_world_data *world = build->world;
    size_t count = world->fixed.count;
    sl_pairs pairs = {0};
    bool listed = SL_RESERVE(pairs, count);
    for (uint32_t i = 0; listed && i < count; i++) {
        int32_t mesh = build->shared_mesh_of[world->fixed.meshes[i].object];
        pairs.items[pairs.count++] =
            (sl_pair){mesh == SL_NONE ? (uint32_t)world->shared_mesh_count : (uint32_t)mesh, i};
    }
    bounds_job job = {.world = world};
    listed = listed &&
             sl_group_pairs(&build->temporary, &pairs, world->shared_mesh_count + 1, &job.by_mesh);
    free(pairs.items);
    return listed &&
           sl_parallel_for(&build->team, count, PLACEMENTS_PER_RANGE, find_bounds_in_range, &job);
}
