/* The meshes of box and sphere movers. Each fills the unit cube. */
#include "build/build.h"

enum {
    CUBE_TRIANGLES = 12,
    SPHERE_LEVELS = 2, /* Of subdivision. The faces are then within 2% of the radius. */
    SPHERE_TRIANGLES = 20 << 2 * SPHERE_LEVELS,
};

static void fill_cube(sl_collision_mesh *mesh) {
    for (int i = 0; i < CUBE_TRIANGLES; i++) {
        for (int j = 0; j < 3; j++) {
            int corner = sl_box_face_corner(i / 2, j == 0 ? 0 : j + i % 2);
            sl_vec3_store(mesh->triangles[i].vertices[j], sl_box_corner(&mesh->bounds, corner));
        }
    }
    mesh->triangle_count = CUBE_TRIANGLES;
}

/* The corners are directions from the centre. */
static void subdivide(sl_collision_mesh *mesh, sl_vec3 a, sl_vec3 b, sl_vec3 c, int levels) {
    if (levels == 0) {
        const sl_vec3 corners[3] = {a, b, c};
        sl_triangle *triangle = &mesh->triangles[mesh->triangle_count++];
        for (int i = 0; i < 3; i++) {
            sl_vec3_store(triangle->vertices[i],
                          sl_scale(sl_add(sl_normalize(corners[i]), (sl_vec3){1, 1, 1}), 0.5));
        }
        return;
    }
    sl_vec3 ab = sl_add(sl_normalize(a), sl_normalize(b));
    sl_vec3 bc = sl_add(sl_normalize(b), sl_normalize(c));
    sl_vec3 ca = sl_add(sl_normalize(c), sl_normalize(a));
    subdivide(mesh, a, ab, ca, levels - 1);
    subdivide(mesh, b, bc, ab, levels - 1);
    subdivide(mesh, c, ca, bc, levels - 1);
    subdivide(mesh, ab, bc, ca, levels - 1);
}

/* An icosahedron's vertices are (0, +-1, +-golden), with the axes in any cyclic order. */
static sl_vec3 icosahedron_vertex(int index) {
    double xyz[3] = {0};
    xyz[(index / 4 + 1) % 3] = index & 1 ? 1 : -1;
    xyz[(index / 4 + 2) % 3] = (index & 2 ? 1 : -1) * (1 + sqrt(5)) / 2;
    return (sl_vec3){xyz[0], xyz[1], xyz[2]};
}

/* The icosahedron's faces are the triples of vertices that are all neighbours. */
static void fill_sphere(sl_collision_mesh *mesh) {
    for (int i = 0; i < 12 * 12 * 12; i++) {
        const int picks[3] = {i / 144, i / 12 % 12, i % 12};
        sl_vec3 a = icosahedron_vertex(picks[0]);
        sl_vec3 b = icosahedron_vertex(picks[1]);
        sl_vec3 c = icosahedron_vertex(picks[2]);
        if (picks[0] < picks[1] && picks[0] < picks[2] && sl_dot(a, b) > 0 && sl_dot(b, c) > 0 &&
            sl_dot(c, a) > 0 && sl_dot(a, sl_cross(b, c)) > 1) {
            subdivide(mesh, a, b, c, SPHERE_LEVELS);
        }
    }
    assert(mesh->triangle_count == SPHERE_TRIANGLES);
}

static bool build(sl_world_data *world, sl_collision_mesh *mesh, size_t count,
                  void fill(sl_collision_mesh *)) {
    mesh->bounds = (sl_box){{0, 0, 0}, {1, 1, 1}};
    mesh->triangles = sl_pool_allocate(&world->pool, count, sizeof *mesh->triangles);
    if (!mesh->triangles) {
        return false;
    }
    fill(mesh);
    return sl_triangle_tree_build(mesh->trees, &world->pool, NULL, world->description.up,
                                  mesh->triangles, NULL, count);
}

bool sl_build_unit_meshes(sl_world_data *world) {
    return build(world, &world->unit_cube, CUBE_TRIANGLES, fill_cube) &&
           build(world, &world->unit_sphere, SPHERE_TRIANGLES, fill_sphere);
}
