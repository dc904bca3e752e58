/* Fetching a served world as a scene, and writing that out. */
#include "command.h"
#include "fail.h"
#include "height_fields.h"
#include "volumes.h"

#include <sightline/formats.h>

#include <stdlib.h>
#include <string.h>

enum {
    TRIANGLE_FLOATS = 9,
    OBJECTS_PER_REQUEST = 1 << 14,
    TRIANGLES_PER_REQUEST = 1 << 15, /* Few enough not to hold up the daemon's other clients. */
};

/* Where an object's triangles are among those that were fetched, and how they are placed. */
typedef struct source {
    size_t first;
    const double *placement;  /* NULL if they are in the world's space. */
    int32_t first_field_user; /* The first object that has the same height field, or SL_NONE. */
    cli_height_field heights; /* With a field, it has no triangles to fetch. */
} source;

/* A run of triangles to fetch. */
typedef struct wanted {
    sl_triangles_query query;
    size_t place;
} wanted;

typedef struct fetched {
    source *sources; /* By object. */
    SL_ARRAY(wanted) runs;
    size_t triangle_count;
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

/* Gives each object's mesh among the shared ones, or SL_NONE, and notes its placement. */
static sl_status fetch_placements(cli_run *run, source *sources, int32_t *meshes, sl_error *error) {
    size_t total = run->description.object_count;
    memset(meshes, 0xFF, total * sizeof *meshes);
    for (size_t i = 0; i < total; i++) {
        sources[i].first_field_user = SL_NONE;
    }
    bool may_share = run->description.triangle_count > SL_MAX_COPIED_TRIANGLES;
    for (size_t first = 0; may_share && first < total; first += OBJECTS_PER_REQUEST) {
        sl_placements_query query = {first, cli_share(total - first, OBJECTS_PER_REQUEST)};
        size_t index = sl_batch_add_placements(cli_new_request(run), &query);
        sl_placements_result result;
        SL_TRY(cli_ask(run, error));
        SL_TRY(sl_batch_get_placements(run->batch, index, &result, error));
        const double *matrices =
            sl_pool_copy(&run->pool, result.matrices, result.count, sizeof(double[12]));
        if (!matrices) {
            return SL_FAIL_MEMORY(error);
        }
        for (size_t i = 0; i < query.count; i++) {
            if (i >= result.count || result.meshes[i] < SL_NONE ||
                result.meshes[i] >= (int64_t)total || result.height_fields[i] < SL_NONE ||
                result.height_fields[i] > (int64_t)(first + i)) {
                return refuse_mismatch(error);
            }
            meshes[first + i] = result.meshes[i];
            sources[first + i].first_field_user = result.height_fields[i];
            bool is_placed = result.meshes[i] != SL_NONE || result.height_fields[i] != SL_NONE;
            sources[first + i].placement = is_placed ? matrices + 12 * i : NULL;
        }
    }
    return SL_OK;
}

/* Each is fetched once. An object that is given none is fetched as triangles, where it stands. */
static sl_status fetch_height_fields(cli_run *run, source *sources, sl_error *error) {
    for (size_t i = 0; i < run->description.object_count; i++) {
        source *own = &sources[i];
        if (own->first_field_user != SL_NONE) {
            SL_TRY(cli_fetch_height_field(run, (int32_t)i,
                                          sources[own->first_field_user].heights.field,
                                          &own->heights, error));
            own->placement = own->heights.field ? own->placement : NULL;
        }
    }
    return SL_OK;
}

/* Adds a run of triangles to fetch, or lengthens the last. False when memory ran out. */
static bool want(fetched *parts, sl_triangles_query query) {
    sl_triangles_query *last =
        parts->runs.count ? &parts->runs.items[parts->runs.count - 1].query : NULL;
    size_t place = parts->triangle_count;
    parts->triangle_count += query.count;
    if (last && !last->mesh_of.set && !query.mesh_of.set &&
        last->first + last->count == query.first) {
        last->count += query.count;
        return true;
    }
    return SL_PUSH(parts->runs, (wanted){query, place});
}

/* Plans to fetch each shared mesh once, and the other objects as they stand. */
static sl_status plan_triangles(cli_run *run, fetched *parts, sl_error *error) {
    const sl_description *world = &run->description;
    size_t count = world->object_count;
    int32_t *meshes = sl_pool_allocate(&run->pool, count, sizeof *meshes);
    size_t *first_users = sl_pool_allocate(&run->pool, count, sizeof *first_users); /* Plus one. */
    parts->sources = sl_pool_allocate(&run->pool, count, sizeof *parts->sources);
    if (!meshes || !first_users || !parts->sources) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(fetch_placements(run, parts->sources, meshes, error));
    SL_TRY(fetch_height_fields(run, parts->sources, error));
    for (size_t i = 0, number = 0; i < count; number += world->objects[i++].triangle_count) {
        if (parts->sources[i].heights.field) {
            continue;
        }
        bool is_shared = meshes[i] != SL_NONE;
        sl_triangles_query query = {
            is_shared ? 0 : number, world->objects[i].triangle_count, {is_shared, (int32_t)i}};
        if (is_shared && first_users[meshes[i]] != 0) {
            size_t user = first_users[meshes[i]] - 1;
            parts->sources[i].first = parts->sources[user].first;
            SL_TRY(world->objects[user].triangle_count == query.count ? SL_OK
                                                                      : refuse_mismatch(error));
            continue;
        }
        if (is_shared) {
            first_users[meshes[i]] = i + 1;
        }
        parts->sources[i].first = parts->triangle_count;
        SL_TRY(want(parts, query) ? SL_OK : SL_FAIL_MEMORY(error));
    }
    return SL_OK;
}

static sl_status fetch_run(cli_run *run, fetched *parts, wanted whole, sl_error *error) {
    for (size_t done = 0; done < whole.query.count; done += TRIANGLES_PER_REQUEST) {
        sl_triangles_query query = {whole.query.first + done,
                                    cli_share(whole.query.count - done, TRIANGLES_PER_REQUEST),
                                    whole.query.mesh_of};
        size_t index = sl_batch_add_triangles(cli_new_request(run), &query);
        sl_triangles_result result;
        SL_TRY(cli_ask(run, error));
        SL_TRY(sl_batch_get_triangles(run->batch, index, &result, error));
        if (result.count != query.count) {
            return refuse_mismatch(error);
        }
        size_t first = whole.place + done;
        memcpy(parts->vertices + TRIANGLE_FLOATS * first, result.vertices,
               result.count * TRIANGLE_FLOATS * sizeof(float));
        for (size_t i = 0; i < result.count; i++) {
            parts->surfaces[first + i] = (uint16_t)result.surfaces[i];
            parts->translucent[first + i] = result.translucent && result.translucent[i];
        }
    }
    return SL_OK;
}

static sl_status fetch_triangles(cli_run *run, fetched *parts, sl_error *error) {
    SL_TRY(plan_triangles(run, parts, error));
    size_t total = parts->triangle_count;
    size_t written = cli_has(&run->arguments, "flatten") ? run->description.triangle_count : total;
    if (written > SL_MAX_TRIANGLES) {
        return SL_FAIL(error, SL_LIMIT, "that would write %zu triangles; the limit is %d", written,
                       SL_MAX_TRIANGLES);
    }
    parts->vertices = sl_pool_allocate(&run->pool, total, TRIANGLE_FLOATS * sizeof(float));
    parts->surfaces = sl_pool_allocate(&run->pool, total, sizeof *parts->surfaces);
    parts->translucent = sl_pool_allocate(&run->pool, total, 1);
    if (!parts->vertices || !parts->surfaces || !parts->translucent) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < parts->runs.count; i++) {
        SL_TRY(fetch_run(run, parts, parts->runs.items[i], error));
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
    size_t first = parts->sources[i].first;
    const cli_height_field *heights = &parts->sources[i].heights;
    size_t count = heights->field ? 0 : info->triangle_count;
    return (sl_object){
        .name = info->name,
        .placement = parts->sources[i].placement,
        .system = info->system,
        .flags = info->flags,
        .layers = info->layers,
        .mesh = {.vertices = parts->vertices + TRIANGLE_FLOATS * first,
                 .vertex_count = 3 * count,
                 .triangle_count = count},
        .box = info->bounds,
        .surfaces = count ? parts->surfaces + first : NULL,
        .translucent = count ? parts->translucent + first : NULL,
        .clusters = shapes->clusters ? shapes->clusters + shapes->first_clusters[i] : NULL,
        .cluster_count = shapes->first_clusters[i + 1] - shapes->first_clusters[i],
        .surface = heights->surface,
        .height_field = heights->field,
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
        sl_keys keys = sl_keys_of(world->object_keys, (int32_t)i);
        objects[i].keys = keys.keys;
        objects[i].key_count = keys.count;
    }
    *scene = (sl_scene){
        .source = run->world,
        .up = world->up,
        .tolerance = world->tolerance,
        .step = world->step,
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
    fetched parts = {0};
    sl_scene scene;
    SL_TRY(cli_describe(run, error));
    sl_status status = fetch_triangles(run, &parts, error);
    free(parts.runs.items);
    SL_TRY(status);
    SL_TRY(fetch_sets(run, &parts, error));
    SL_TRY(cli_fetch_volumes(run, &parts.volumes, error));
    SL_TRY(fetch_shapes(run, &parts.shapes, error));
    SL_TRY(assemble(run, &parts, &scene, error));
    sl_write_options options = {.overwrite = cli_has(&run->arguments, "overwrite"),
                                .flatten = cli_has(&run->arguments, "flatten")};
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
    {"overwrite", .help = "Replace the files if they exist."},
    {"flatten", .help = "Write shared meshes and height fields into FILE.obj."},
    {0},
};

const cli_command cli_export = {
    .name = "export",
    .operands = CLI_WORLD_AND_FILE,
    .summary = "Write a world as OBJ, to open it in Blender.",
    .details =
        "FILE.obj, by default WORLD.obj, has the objects, clusters and portals, with their roles\n"
        "in their names. FILE.json beside it has the axis, links, flags, keys and volumes:\n"
        "serve that one. A mesh that the world shares is written once, as FILE-N.obj, and its\n"
        "placements as FILE-N.csv. Large terrain is written as FILE-N.r16 or FILE-N.r32.",
    .example = "sightline export sample house.obj",
    .options = {options},
    .run = run_export,
};
