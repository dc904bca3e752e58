/* Reading a scene into the oracle's lists. */
#include "oracle/points.h"

#include <stdlib.h>

static void *grown(void *items, size_t count, size_t item_bytes) {
    items = realloc(items, (count + 1) * item_bytes);
    if (!items) {
        abort();
    }
    return items;
}

static void *zeros(size_t count, size_t item_bytes) {
    void *items = calloc(count + 1, item_bytes);
    if (!items) {
        abort();
    }
    return items;
}

static void append(oracle_list *list, size_t item) {
    list->items = grown(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = (int32_t)item;
}

double oracle_slack(double size) {
    return 4 * ldexp(1, ilogb(fmax(size, 0x1p-126)) - 23);
}

bool oracle_is_valid(const float point[3]) {
    return !isnan(point[0] + point[1] + point[2]) && size_of(point, 3) <= 0x1p30;
}

double oracle_tolerance(const oracle *reference) {
    return reference->scene->tolerance > 0 ? reference->scene->tolerance : SL_DEFAULT_TOLERANCE;
}

bool oracle_holds(const oracle *reference, int32_t cluster, oracle_point point) {
    const sl_cluster *volume = &reference->scene->clusters[cluster];
    double tolerance = oracle_tolerance(reference);
    for (size_t i = 0; i < volume->plane_count; i++) {
        const double *plane = &volume->planes[4 * i];
        oracle_point normal = {plane[0], plane[1], plane[2]};
        double distance = inner(normal, point) + plane[3];
        if (distance > 0 && distance > tolerance * sqrt(inner(normal, normal))) {
            return false;
        }
    }
    return true;
}

static oracle_point placed(const double *rows, oracle_point p) {
    if (!rows) {
        return p;
    }
    return (oracle_point){inner((oracle_point){rows[0], rows[1], rows[2]}, p) + rows[3],
                          inner((oracle_point){rows[4], rows[5], rows[6]}, p) + rows[7],
                          inner((oracle_point){rows[8], rows[9], rows[10]}, p) + rows[11]};
}

static bool mirrors(const double *rows) {
    return rows && inner(outer((oracle_point){rows[0], rows[1], rows[2]},
                               (oracle_point){rows[4], rows[5], rows[6]}),
                         (oracle_point){rows[8], rows[9], rows[10]}) < 0;
}

static void cover(sl_box *box, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = fminf(box->min[axis], point[axis]);
        box->max[axis] = fmaxf(box->max[axis], point[axis]);
    }
}

static const sl_box nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void add_triangle(oracle *reference, oracle_triangle triangle,
                         const oracle_point corners[3]) {
    triangle.bounds = nothing;
    for (int i = 0; i < 3; i++) {
        triangle.vertices[i][0] = (float)corners[i].x;
        triangle.vertices[i][1] = (float)corners[i].y;
        triangle.vertices[i][2] = (float)corners[i].z;
        cover(&triangle.bounds, triangle.vertices[i]);
    }
    reference->triangles[reference->triangle_count++] = triangle;
}

static void add_object(oracle *reference, size_t index) {
    const sl_scene *scene = reference->scene;
    const sl_object *object = &scene->objects[index];
    const sl_mesh *mesh = &object->mesh;
    const double *system = scene->system_count > 0 && object->system != SL_OUTDOORS
                               ? scene->systems[object->system].placement
                               : NULL;
    bool reversed = mesh->clockwise ^ mirrors(object->placement) ^ mirrors(system);
    sl_box *bounds = &reference->object_bounds[index];
    *bounds = mesh->triangle_count > 0 ? nothing : object->box;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        oracle_point corners[3];
        for (size_t j = 0; j < 3; j++) {
            size_t vertex = mesh->indices ? mesh->indices[3 * i + j] : 3 * i + j;
            corners[reversed ? 2 - j : j] =
                placed(system, placed(object->placement, point_at(&mesh->vertices[3 * vertex])));
        }
        oracle_triangle triangle = {
            .object = (int32_t)index,
            .door = SL_NONE,
            .surface = object->surfaces ? object->surfaces[i] : object->surface,
            .flags = object->flags,
            .layers = object->layers ? object->layers : 1,
        };
        add_triangle(reference, triangle, corners);
        cover(bounds, reference->triangles[reference->triangle_count - 1].bounds.min);
        cover(bounds, reference->triangles[reference->triangle_count - 1].bounds.max);
    }
    if (object->flags & SL_OBJECT_HIDDEN) {
        return;
    }
    oracle_point center = times(0.5, plus(point_at(bounds->min), point_at(bounds->max)));
    bool indoors = false;
    for (int32_t i = 0; i < (int32_t)scene->cluster_count; i++) {
        if (scene->clusters[i].system == object->system && oracle_holds(reference, i, center)) {
            append(&reference->objects_of[i + 1], index);
            indoors = true;
        }
    }
    if (!indoors) {
        append(&reference->objects_of[0], index);
    }
}

static void find_sides(const oracle *reference, const sl_portal *given, oracle_portal *portal) {
    size_t found = 0;
    for (int32_t i = 0; i < (int32_t)reference->scene->cluster_count && found < 2; i++) {
        bool holds_all = reference->scene->clusters[i].system == given->system;
        for (size_t j = 0; j < portal->corner_count; j++) {
            holds_all = holds_all && oracle_holds(reference, i, portal->corners[j]);
        }
        if (holds_all) {
            portal->clusters[found++] = i;
        }
    }
}

static void add_portal(oracle *reference, size_t index) {
    const sl_portal *given = &reference->scene->portals[index];
    oracle_portal *portal = &reference->portals[index];
    size_t count = given->mesh.vertex_count;
    *portal = (oracle_portal){
        zeros(count, sizeof(oracle_point)), count, {given->clusters[0], given->clusters[1]}};
    for (size_t i = 0; i < count; i++) {
        portal->corners[i] = point_at(&given->mesh.vertices[3 * i]);
    }
    if (!given->clusters_stated) {
        find_sides(reference, given, portal);
    }
    if (portal->clusters[0] != SL_NONE && portal->clusters[1] != SL_NONE) {
        append(&reference->portals_of[portal->clusters[0] + 1], index);
        append(&reference->portals_of[portal->clusters[1] + 1], index);
    }
    for (size_t i = 2; i < count && (given->flags & SL_PORTAL_DOOR); i++) {
        add_triangle(
            reference,
            (oracle_triangle){.object = SL_NONE, .door = (int32_t)index, .surface = SL_NONE},
            (oracle_point[]){portal->corners[0], portal->corners[i - 1], portal->corners[i]});
    }
}

oracle oracle_create(const sl_scene *scene) {
    size_t total = 0;
    for (size_t i = 0; i < scene->object_count; i++) {
        total += scene->objects[i].mesh.triangle_count;
    }
    for (size_t i = 0; i < scene->portal_count; i++) {
        total += scene->portals[i].mesh.vertex_count;
    }
    oracle reference = {
        .scene = scene,
        .triangles = zeros(total, sizeof(oracle_triangle)),
        .portals = zeros(scene->portal_count, sizeof(oracle_portal)),
        .object_bounds = zeros(scene->object_count, sizeof(sl_box)),
        .portals_of = zeros(scene->cluster_count, sizeof(oracle_list)),
        .objects_of = zeros(scene->cluster_count, sizeof(oracle_list)),
    };
    for (size_t i = 0; i < scene->object_count; i++) {
        add_object(&reference, i);
    }
    for (size_t i = 0; i < scene->portal_count; i++) {
        add_portal(&reference, i);
    }
    return reference;
}

void oracle_destroy(oracle *reference) {
    for (size_t i = 0; i < reference->scene->portal_count; i++) {
        free(reference->portals[i].corners);
    }
    for (size_t i = 0; i <= reference->scene->cluster_count; i++) {
        free(reference->portals_of[i].items);
        free(reference->objects_of[i].items);
    }
    free(reference->triangles);
    free(reference->portals);
    free(reference->object_bounds);
    free(reference->portals_of);
    free(reference->objects_of);
}
