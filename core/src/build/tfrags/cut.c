/* Cuts a world's triangles into tfrags. */
#include "accel/centroids.h"
#include "build/tfrags/tfrags.h"

#include <stdlib.h>

typedef struct cutting {
    const sl_world_data *world;
    bool evenly;
    sl_work *work;
    sl_centroid *centroids;
    SL_ARRAY(uint32_t) starts;
} cutting;

static bool divide(cutting *self, size_t first, size_t count) {
    if (count <= SL_TFRAG_MAX_TRIANGLES) {
        return SL_PUSH(self->starts, (uint32_t)first);
    }
    size_t low = (count / SL_TFRAG_MAX_TRIANGLES + 1) / 2 * SL_TFRAG_MAX_TRIANGLES;
    if (self->evenly) {
        sl_centroids_split_at(self->centroids + first, count, low, self->work);
    } else {
        low = sl_centroids_split(self->centroids + first, count);
    }
    return divide(self, first, low) && divide(self, first + low, count - low);
}

static void measure(sl_tfrags *tfrags, const sl_world_data *world, size_t tfrag) {
    const sl_tfrag_triangles *all = &tfrags->lods[0];
    const int32_t *members = &all->items[all->firsts[tfrag]];
    size_t count = all->firsts[tfrag + 1] - all->firsts[tfrag];
    sl_triangle triangles[SL_TFRAG_MAX_TRIANGLES];
    sl_box bounds = sl_box_empty();
    for (size_t i = 0; i < count; i++) {
        triangles[i] = sl_tfrag_triangle(world, tfrags, members[i]);
        sl_box box = sl_triangle_box(&triangles[i]);
        sl_box_add_box(&bounds, &box);
    }
    for (int corner = 0; corner < 8; corner++) {
        float point[3];
        sl_vec3_store(point, sl_box_corner(&bounds, corner));
        sl_tfrags_set_corner(tfrags, tfrag, corner, point);
    }
    float center[3];
    sl_vec3_store(center, sl_box_center(&bounds));
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            const float *vertex = triangles[i].vertices[corner];
            sl_vec3 offset = sl_sub(sl_vec3_load(vertex), sl_vec3_load(center));
            farthest = sl_max(farthest, sl_dot(offset, offset));
        }
    }
    sl_sphere_rows_set(&tfrags->spheres, tfrag, center,
                       nextafterf((float)sqrt(farthest), INFINITY));
}

static size_t triangles_to_cut(const sl_object_info *object) {
    return object->flags & (SL_OBJECT_HIDDEN | SL_OBJECT_MOVABLE) ? 0 : object->triangle_count;
}

size_t sl_tfrags_count_triangles(const sl_description *world) {
    size_t count = 0;
    for (size_t i = 0; i < world->object_count; i++) {
        count += triangles_to_cut(&world->objects[i]);
    }
    return count;
}

static void gather_centroids(const cutting *self) {
    const sl_description *description = &self->world->description;
    sl_centroid *next = self->centroids;
    for (int32_t index = 0; index < (int32_t)description->object_count; index++) {
        const sl_object_info *object = &description->objects[index];
        SL_FOR_COUNTED(i, 0, triangles_to_cut(object), self->work) {
            sl_triangle triangle = sl_face_triangle(sl_object_face(self->world, index, (int32_t)i));
            sl_box box = sl_triangle_box(&triangle);
            *next++ = sl_centroid_of(&box, object->first_triangle + i);
        }
    }
}

static bool cut(cutting *self, sl_tfrags *tfrags, size_t count) {
    gather_centroids(self);
    if ((count > 0 && !divide(self, 0, count)) || !SL_PUSH(self->starts, (uint32_t)count)) {
        return false;
    }
    sl_tfrag_triangles all = {
        sl_pool_copy(&tfrags->pool, self->starts.items, self->starts.count, sizeof *all.firsts),
        sl_pool_allocate(&tfrags->pool, count, sizeof *all.items),
    };
    if (!all.firsts || !all.items || !sl_tfrags_allocate(tfrags, self->starts.count - 1, 0)) {
        return false;
    }
    SL_FOR_COUNTED(i, 0, count, self->work) {
        all.items[i] = (int32_t)self->centroids[i].item;
    }
    for (int lod = 0; lod < SL_LOD_COUNT; lod++) {
        tfrags->lods[lod] = all;
    }
    for (size_t i = 0; i + 1 < self->starts.count; i++) {
        sl_work_add(self->work, SL_TFRAG_MAX_TRIANGLES);
        measure(tfrags, self->world, i);
    }
    return true;
}

bool sl_tfrags_cut(sl_tfrags *tfrags, const sl_world_data *world, bool evenly, sl_work *work,
                   size_t *count) {
    size_t triangle_count = sl_tfrags_count_triangles(&world->description);
    cutting self = {world, evenly, work,
                    .centroids = malloc((triangle_count + 1) * sizeof *self.centroids)};
    bool done = self.centroids && cut(&self, tfrags, triangle_count);
    *count = done ? self.starts.count - 1 : 0;
    free(self.centroids);
    free(self.starts.items);
    return done;
}
