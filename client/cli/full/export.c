/* Fetching a served world as a scene, and writing that out. */
#include "command.h"
#include "fail.h"
#include "volumes.h"

#include <sightline/formats.h>

#include <string.h>

enum {
    TRIANGLE_FLOATS = 9,
    TRIANGLES_PER_REQUEST = 1 << 15, /* Few enough not to hold up the daemon's other clients. */
};

typedef struct fetched {
    float *vertices;
    uint16_t *surfaces;
    uint8_t *translucent;
    sl_billboard_set *sets;
    const sl_volume *volumes;
    sl_shapes_result shapes;
} fetched;

static sl_status refuse_mismatch(sl_error *error) {
    return SL_FAIL(error, SL_PROTOCOL, "the daemon's geometry does not fit its description");
}

static sl_status fetch_triangles(cli_run *run, fetched *parts, sl_error *error) {
    size_t total = run->description.triangle_count;
    parts->vertices = sl_pool_allocate(&run->pool, total, TRIANGLE_FLOATS * sizeof(float));
    parts->surfaces = sl_pool_allocate(&run->pool, total, sizeof *parts->surfaces);
    parts->translucent = sl_pool_allocate(&run->pool, total, 1);
    if (!parts->vertices || !parts->surfaces || !parts->translucent) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t first = 0; first < total; first += TRIANGLES_PER_REQUEST) {
        sl_triangles_query query = {first,
                                    .count = cli_share(total - first, TRIANGLES_PER_REQUEST)};
        size_t index = sl_batch_add_triangles(cli_new_request(run), &query);
        sl_triangles_result result;
        SL_TRY(cli_ask(run, error));
        SL_TRY(sl_batch_get_triangles(run->batch, index, &result, error));
        if (result.count != query.count) {
            return refuse_mismatch(error);
        }
        memcpy(parts->vertices + TRIANGLE_FLOATS * first, result.vertices,
               result.count * TRIANGLE_FLOATS * sizeof(float));
        for (size_t i = 0; i < result.count; i++) {
            parts->surfaces[first + i] = (uint16_t)result.surfaces[i];
            parts->translucent[first + i] = result.translucent && result.translucent[i];
        }
    }
    return SL_OK;
}

static sl_status fetch_sets(cli_run *run, fetched *parts, sl_error *error) {
    const sl_description *world = &run->description;
    sl_pool *pool = &run->pool;
    parts->sets = sl_pool_allocate(pool, world->billboard_set_count, sizeof *parts->sets);
    for (size_t i = 0; parts->sets && i < world->billboard_set_count; i++) {
        const char *name = world->billboard_sets[i].name;
        size_t index =
            sl_batch_add_billboard_set(cli_new_request(run), &(sl_billboard_set_query){name});
        sl_billboard_set_result result;
        SL_TRY(cli_ask(run, error));
        SL_TRY(sl_batch_get_billboard_set(run->batch, index, &result, error));
        size_t count = result.members.count;
        sl_billboards copy = {
            .count = count,
            .pivots = sl_pool_copy(pool, result.members.pivots, count, 3 * sizeof(float)),
            .sizes = sl_pool_copy(pool, result.members.sizes, count, 2 * sizeof(float)),
            .atlas_rectangles =
                sl_pool_copy(pool, result.members.atlas_rectangles, count, 4 * sizeof(float)),
            .colors = sl_pool_copy(pool, result.members.colors, count, 4),
        };
        if (!copy.pivots || !copy.sizes || !copy.atlas_rectangles || !copy.colors) {
            return SL_FAIL_MEMORY(error);
        }
        parts->sets[i] = (sl_billboard_set){.name = name, .system = SL_OUTDOORS, .members = copy};
    }
    return parts->sets ? SL_OK : SL_FAIL_MEMORY(error);
}

/* The shapes stay in the batch, so this is the last request. */
static sl_status fetch_shapes(cli_run *run, sl_shapes_result *shapes, sl_error *error) {
    const sl_description *world = &run->description;
    size_t index = sl_batch_add_shapes(cli_new_request(run));
    SL_TRY(cli_ask(run, error));
    SL_TRY(sl_batch_get_shapes(run->batch, index, shapes, error));
    bool fits = shapes->cluster_count == world->cluster_count &&
                shapes->portal_count == world->portal_count &&
                shapes->object_count == world->object_count;
    for (size_t i = 0; i < world->object_count; i++) {
        const sl_object_info *object = &world->objects[i];
        fits &= (uint64_t)object->first_triangle + object->triangle_count <= world->triangle_count;
    }
    return fits ? SL_OK : refuse_mismatch(error);
}

static sl_cluster cluster_of(const sl_cluster_info *info, const sl_shapes_result *shapes,
                             size_t i) {
    return (sl_cluster){
        .name = info->name,
        .system = info->system,
        .flags = info->flags,
        .planes = shapes->planes + 4 * (size_t)shapes->first_planes[i],
        .plane_count = shapes->first_planes[i + 1] - shapes->first_planes[i],
    };
}

static sl_portal portal_of(const sl_description *world, const sl_shapes_result *shapes, size_t i) {
    const sl_portal_info *info = &world->portals[i];
    size_t side = (size_t)info->clusters[info->clusters[0] == SL_NONE];
    return (sl_portal){
        .name = info->name,
        .system = side < world->cluster_count ? world->clusters[side].system : 0,
        .flags = info->flags,
        .mesh = {.vertices = shapes->corners + 3 * (size_t)shapes->first_corners[i],
                 .vertex_count = shapes->first_corners[i + 1] - shapes->first_corners[i]},
        .clusters_stated = true,
        .clusters = {info->clusters[0], info->clusters[1]},
    };
}

static sl_object object_of(const sl_object_info *info, const fetched *parts, size_t i) {
    const sl_shapes_result *shapes = &parts->shapes;
    return (sl_object){
        .name = info->name,
        .system = info->system,
        .flags = info->flags,
        .layers = info->layers,
        .mesh = {.vertices = parts->vertices + TRIANGLE_FLOATS * (size_t)info->first_triangle,
                 .vertex_count = 3 * (size_t)info->triangle_count,
                 .triangle_count = info->triangle_count},
        .box = info->bounds,
        .surfaces = info->triangle_count ? parts->surfaces + info->first_triangle : NULL,
        .translucent = info->triangle_count ? parts->translucent + info->first_triangle : NULL,
        .clusters = shapes->clusters ? shapes->clusters + shapes->first_clusters[i] : NULL,
        .cluster_count = shapes->first_clusters[i + 1] - shapes->first_clusters[i],
        .ground_of = info->ground_of,
    };
}

static sl_status assemble(cli_run *run, const fetched *parts, sl_scene *scene, sl_error *error) {
    const sl_description *world = &run->description;
    sl_system *systems = sl_pool_allocate(&run->pool, world->system_count, sizeof *systems);
    sl_cluster *clusters = sl_pool_allocate(&run->pool, world->cluster_count, sizeof *clusters);
    sl_portal *portals = sl_pool_allocate(&run->pool, world->portal_count, sizeof *portals);
    sl_object *objects = sl_pool_allocate(&run->pool, world->object_count, sizeof *objects);
    if (!systems || !clusters || !portals || !objects) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < world->system_count; i++) {
        systems[i] =
            (sl_system){.name = world->systems[i].name, .parent = world->systems[i].parent};
    }
    for (size_t i = 0; i < world->cluster_count; i++) {
        clusters[i] = cluster_of(&world->clusters[i], &parts->shapes, i);
    }
    for (size_t i = 0; i < world->portal_count; i++) {
        portals[i] = portal_of(world, &parts->shapes, i);
    }
    for (size_t i = 0; i < world->object_count; i++) {
        objects[i] = object_of(&world->objects[i], parts, i);
        SL_TRY(cli_copy_keys(run, world->object_keys, i, &objects[i].keys, &objects[i].key_count,
                             error));
    }
    *scene = (sl_scene){
        .source = run->world,
        .up = world->up,
        .tolerance = world->tolerance,
        .systems = systems,
        .system_count = world->system_count,
        .clusters = clusters,
        .cluster_count = world->cluster_count,
        .portals = portals,
        .portal_count = world->portal_count,
        .objects = objects,
        .object_count = world->object_count,
        .surface_names = world->surface_names,
        .surface_count = world->surface_count,
        .billboard_sets = parts->sets,
        .billboard_set_count = world->billboard_set_count,
        .volumes = parts->volumes,
        .volume_count = world->volume_count,
    };
    memcpy(scene->layer_names, world->layer_names, sizeof scene->layer_names);
    return SL_OK;
}

static sl_status run_export(cli_run *run, sl_error *error) {
    const char *path = run->arguments.words.count > 1
                           ? run->arguments.words.items[1]
                           : sl_pool_format(&run->pool, "%s.obj", run->world);
    if (!path) {
        return SL_FAIL_MEMORY(error);
    }
    fetched parts;
    sl_scene scene;
    SL_TRY(cli_describe(run, error));
    SL_TRY(fetch_triangles(run, &parts, error));
    SL_TRY(fetch_sets(run, &parts, error));
    SL_TRY(cli_fetch_volumes(run, &parts.volumes, error));
    SL_TRY(fetch_shapes(run, &parts.shapes, error));
    SL_TRY(assemble(run, &parts, &scene, error));
    sl_write_options options = {.overwrite = cli_has(&run->arguments, "overwrite")};
    SL_TRY(sl_scene_write(&scene, path, &options, error));

    cli_table *table = &run->table;
    cli_table_columns(table, "mesh_file,world_file,triangles,objects,clusters,portals");
    cli_put_text(table, path);
    cli_put_text(
        table, sl_pool_format(&run->pool, "%.*s.json", (int)(strlen(path) - strlen(".obj")), path));
    cli_put_integer(table, (int64_t)run->description.triangle_count);
    cli_put_integer(table, (int64_t)scene.object_count);
    cli_put_integer(table, (int64_t)scene.cluster_count);
    cli_put_integer(table, (int64_t)scene.portal_count);
    return SL_OK;
}

static const sl_option options[] = {
    {"overwrite", .help = "Replace the two files if they exist."},
    {0},
};

const cli_command cli_export = {
    .name = "export",
    .operands = CLI_WORLD_AND_FILE,
    .summary = "Write a world as OBJ, to open it in Blender.",
    .details =
        "FILE.obj, by default WORLD.obj, has the objects, clusters and portals, with their roles\n"
        "in their names. FILE.json beside it has the axis, links, flags, keys and volumes:\n"
        "serve that one.",
    .example = "sightline export sample house.obj",
    .options = {options},
    .run = run_export,
};
