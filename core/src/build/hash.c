/* The content hash. It tells one version of a world from another, and is not cryptographic. */
#include "build/build.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static void mix(uint64_t *hash, const void *data, size_t size) {
    *hash = XXH3_64bits_withSeed(data, size, *hash);
}

static void mix_word(uint64_t *hash, uint64_t word) {
    mix(hash, &word, sizeof word);
}

static void mix_text(uint64_t *hash, const char *text) {
    mix(hash, text, strlen(text));
}

static void mix_part(uint64_t *hash, const char *name, int32_t owner, uint32_t flags) {
    mix_text(hash, name);
    mix_word(hash, (uint64_t)(uint32_t)owner << 32 | flags);
}

static void mix_mesh(uint64_t *hash, const sl_collision_mesh *mesh) {
    mix(hash, mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles);
    mix(hash, mesh->surfaces, mesh->triangle_count * sizeof *mesh->surfaces);
    if (mesh->translucent) {
        mix(hash, mesh->translucent, mesh->triangle_count);
    }
}

static void mix_graph(uint64_t *hash, const sl_description *description, const sl_graph *graph) {
    for (size_t i = 0; i < description->system_count; i++) {
        mix_part(hash, description->systems[i].name, description->systems[i].parent, 0);
    }
    for (size_t i = 0; i < description->cluster_count; i++) {
        const sl_cluster_info *cluster = &description->clusters[i];
        mix_part(hash, cluster->name, cluster->system, cluster->flags);
        mix(hash, graph->polyhedra[i].planes, graph->polyhedra[i].plane_count * sizeof(sl_plane));
    }
    for (size_t i = 0; i < description->portal_count; i++) {
        const sl_portal_info *portal = &description->portals[i];
        mix_part(hash, portal->name, portal->clusters[0], portal->flags);
        mix_word(hash, (uint32_t)portal->clusters[1]);
        mix(hash, graph->portals[i].corners, graph->portals[i].corner_count * sizeof(sl_vec3));
    }
    size_t list_count = graph->outdoors + 2;
    mix(hash, graph->members.starts, list_count * sizeof(uint32_t));
    mix(hash, graph->members.items, graph->members.starts[list_count] * sizeof(uint32_t));
}

void sl_build_mix(sl_build *build, const void *data, size_t size) {
    mix(&build->hash, data, size);
}

sl_status sl_build_hash(sl_build *build) {
    sl_world_data *world = build->world;
    sl_description *description = &world->description;
    uint64_t hash = build->hash ^ description->up;
    mix(&hash, &description->tolerance, sizeof description->tolerance);
    mix(&hash, &description->step, sizeof description->step);
    mix_mesh(&hash, &world->mesh);
    for (size_t i = 0; i < world->shared_mesh_count; i++) {
        mix_mesh(&hash, &world->shared_meshes[i]);
    }
    for (size_t i = 0; i < world->fixed.count; i++) {
        const sl_placed_mesh *placed = &world->fixed.meshes[i];
        mix_word(&hash,
                 (uint64_t)placed->object << 32 | (uint32_t)build->shared_mesh_of[placed->object]);
        mix(&hash, &placed->placement, sizeof placed->placement);
    }
    for (size_t i = 0; i < description->object_count; i++) {
        const sl_object_info *object = &description->objects[i];
        mix_part(&hash, object->name, object->system, object->flags);
        mix_word(&hash, (uint64_t)object->layers << 32 | object->triangle_count);
        mix_word(&hash, (uint64_t)object->ground_of.set << 32 | (uint32_t)object->ground_of.value);
        mix(&hash, &object->bounds, sizeof object->bounds);
    }
    for (size_t i = 0; i < description->surface_count; i++) {
        mix_text(&hash, description->surface_names[i]);
    }
    for (size_t i = 0; i < SL_LAYER_COUNT; i++) {
        mix_text(&hash, description->layer_names[i]);
    }
    mix_graph(&hash, description, &world->graph);
    if (description->ff7 != SL_FF7_NONE) {
        const sl_ff7_scene *ff7 = &build->scene->ff7;
        mix_word(&hash, ff7->kind);
        mix(&hash, ff7->terrains, ff7->terrain_count * sizeof *ff7->terrains);
        mix(&hash, ff7->links, ff7->link_count * sizeof *ff7->links);
    }
    description->hash = hash ? hash : 1;
    return SL_OK;
}
