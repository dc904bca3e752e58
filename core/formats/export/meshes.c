/* The OBJ file. Every part is written where it stands in the world, with its front anticlockwise.
 */
#include "export.h"

#include <stdlib.h>
#include <string.h>

static void write_name(const sl_export *export, const char *label, sl_role role) {
    fprintf(export->obj, "o %s%s\n", label, sl_role_ending(role));
}

/* Returns its number. Nine digits give every float back exactly. */
static uint32_t write_vertex(sl_export *export, sl_vec3 point) {
    float xyz[3];
    sl_vec3_store(xyz, point);
    fprintf(export->obj, "v %.9g %.9g %.9g\n", xyz[0], xyz[1], xyz[2]);
    return ++export->vertex_count;
}

/* Meshes may share one long array, so only the vertices that a mesh uses are written. */
static bool write_vertices(sl_export *export, const sl_mesh *mesh, const sl_placement *placement) {
    if (!sl_allocated(&export->draft->error, SL_RESERVE(export->numbers, mesh->vertex_count + 1))) {
        return false;
    }
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        export->numbers.items[sl_mesh_corner(mesh, i / 3, i % 3, false)] = 0;
    }
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        size_t vertex = sl_mesh_corner(mesh, i / 3, i % 3, false);
        if (export->numbers.items[vertex] == 0) {
            export->numbers.items[vertex] =
                write_vertex(export, sl_mesh_point(mesh, placement, vertex));
        }
    }
    return true;
}

/* `object` gives the surfaces, and may be NULL. */
static void write_mesh(sl_export *export, const sl_mesh *mesh, const sl_placement *placement,
                       const sl_object *object) {
    if (!write_vertices(export, mesh, placement)) {
        return;
    }
    bool reversed = sl_mesh_is_reversed(mesh, placement);
    const uint32_t *numbers = export->numbers.items;
    int32_t last_surface = SL_NONE;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        int32_t surface = !object            ? SL_NONE
                          : object->surfaces ? object->surfaces[i]
                                             : object->surface;
        if (surface != last_surface) {
            fprintf(export->obj, "usemtl %s\n", export->surfaces[surface]);
            last_surface = surface;
        }
        fprintf(export->obj, "f %u %u %u\n", numbers[sl_mesh_corner(mesh, i, 0, reversed)],
                numbers[sl_mesh_corner(mesh, i, 1, reversed)],
                numbers[sl_mesh_corner(mesh, i, 2, reversed)]);
    }
}

/* An outline of under three corners is padded, so that its portal keeps its index. */
static void write_outline(sl_export *export, const sl_mesh *outline,
                          const sl_placement *placement) {
    size_t count = outline->vertex_count < 3 ? 3 : outline->vertex_count;
    uint32_t first = export->vertex_count + 1;
    for (size_t i = 0; i < count; i++) {
        write_vertex(export, outline->vertex_count < 3 ? (sl_vec3){0, 0, 0}
                                                       : sl_mesh_point(outline, placement, i));
    }
    bool reversed = sl_mesh_is_reversed(outline, placement);
    fputc('f', export->obj);
    for (size_t i = 0; i < count; i++) {
        fprintf(export->obj, " %zu", first + (reversed ? (count - i) % count : i));
    }
    fputc('\n', export->obj);
}

/* Returns whether the mesh stands for the planes exactly. */
static bool write_hull(sl_export *export, const sl_plane *planes, size_t count) {
    float tolerance = export->scene->tolerance;
    sl_vertices vertices = {0};
    sl_faces faces = {0};
    bool exact = sl_hull_faces(&export->draft->error, &vertices, &faces, planes, count,
                               tolerance > 0 ? tolerance : SL_DEFAULT_TOLERANCE);
    sl_mesh mesh = {vertices.items, vertices.count / 3, faces.indices.items, faces.surfaces.count,
                    false};
    sl_placement unchanged = sl_placement_compose(NULL, NULL);
    if (mesh.triangle_count > 0) {
        write_mesh(export, &mesh, &unchanged, NULL);
    } else {
        write_outline(export, &(sl_mesh){0}, &unchanged);
    }
    free(vertices.items);
    free(faces.indices.items);
    free(faces.surfaces.items);
    return exact && mesh.triangle_count > 0;
}

void sl_export_cluster(sl_export *export, size_t index) {
    const sl_cluster *cluster = &export->scene->clusters[index];
    sl_role role = cluster->flags == SL_CLUSTER_PORCH ? SL_ROLE_PORCH : SL_ROLE_CLUSTER;
    sl_placement placement =
        sl_placement_in_world(export->scene, cluster->system, cluster->placement);
    write_name(export, export->clusters[index], role);

    sl_plane planes[SL_MAX_CLUSTER_FACES];
    size_t count = cluster->planes ? cluster->plane_count : 0;
    for (size_t i = 0; i < count; i++) {
        const double *given = cluster->planes + 4 * i;
        planes[i] =
            sl_placement_plane(&placement, (sl_plane){{given[0], given[1], given[2]}, given[3]});
        /* Any plane past the world's range cuts the same, and a world file limits its numbers. */
        planes[i].offset = sl_max(planes[i].offset, -4.0 * SL_MAX_COORDINATE);
    }
    if (count == 0) {
        write_mesh(export, &cluster->mesh, &placement, NULL);
    } else if (write_hull(export, planes, count)) {
        count = 0;
    }
    sl_override_cluster(export, index, role, planes, count);
}

void sl_export_portal(sl_export *export, size_t index) {
    const sl_portal *portal = &export->scene->portals[index];
    sl_role role = portal->flags & SL_PORTAL_DOOR ? SL_ROLE_DOOR : SL_ROLE_PORTAL;
    sl_placement placement =
        sl_placement_in_world(export->scene, portal->system, portal->placement);
    write_name(export, export->portals[index], role);
    if (portal->mesh.triangle_count > 0) {
        write_mesh(export, &portal->mesh, &placement, NULL);
    } else {
        write_outline(export, &portal->mesh, &placement);
    }
    sl_override_portal(export, index, role);
}

/* With edges, since Blender drops an object that has only vertices. */
static void write_box(sl_export *export, const sl_box *box, const sl_placement *placement) {
    const float *ends[2] = {box->min, box->max};
    uint32_t first = export->vertex_count + 1;
    for (int i = 0; i < 8; i++) {
        sl_vec3 corner = {ends[i & 1][0], ends[i >> 1 & 1][1], ends[i >> 2][2]};
        write_vertex(export, sl_placement_point(placement, corner));
    }
    for (uint32_t i = 0; i < 8; i++) {
        for (uint32_t bit = 1; bit < 8; bit *= 2) {
            if (!(i & bit)) {
                fprintf(export->obj, "l %u %u\n", first + i, first + i + bit);
            }
        }
    }
}

sl_role sl_export_role_of(const sl_object *object) {
    if (object->mesh.triangle_count == 0 || !(object->flags & SL_OBJECT_PHYSICAL)) {
        return SL_ROLE_MARKER;
    }
    bool walk = (object->flags & (SL_OBJECT_PHYSICAL | SL_OBJECT_HIDDEN)) == SL_OBJECT_WALK;
    return walk ? SL_ROLE_WALK : SL_ROLE_SOLID;
}

void sl_export_shared_mesh(sl_export *export, const char *label, const sl_object *object) {
    sl_placement unchanged = sl_placement_compose(NULL, NULL);
    write_name(export, label, SL_ROLE_SOLID);
    write_mesh(export, &object->mesh, &unchanged, object);
}

void sl_export_object(sl_export *export, size_t index) {
    const sl_object *object = &export->scene->objects[index];
    sl_role role = sl_export_role_of(object);
    sl_placement placement =
        sl_placement_in_world(export->scene, object->system, object->placement);
    write_name(export, export->objects[index], role);
    if (object->mesh.triangle_count > 0) {
        write_mesh(export, &object->mesh, &placement, object);
    } else {
        write_box(export, &object->box, &placement);
    }
    sl_override_object(export, index, role);
}
