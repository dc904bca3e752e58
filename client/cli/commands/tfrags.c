#include "command.h"
#include "fail.h"

enum {
    TFRAGS_PER_REQUEST = 256 /* Each may bring hundreds of triangles. */
};

static void put_tfrag(cli_table *table, const sl_tfrags_result *result, size_t i, size_t index,
                      bool corners) {
    cli_put_integer(table, (int64_t)index);
    cli_put_floats(table, &result->spheres[4 * i], 4);
    for (size_t lod = 0; lod < SL_LOD_COUNT; lod++) {
        cli_put_integer(table, result->triangle_counts[SL_LOD_COUNT * i + lod]);
    }
    cli_put_integer(table, result->base_only[i]);
    if (corners) {
        cli_put_floats(table, &result->corners[24 * i], 24);
    }
}

static void put_triangles(cli_table *table, const sl_tfrags_result *result, size_t i,
                          size_t index) {
    for (size_t at = result->first_triangles[i]; at < result->first_triangles[i + 1]; at++) {
        cli_put_integer(table, (int64_t)index);
        cli_put_index(table, result->triangles[at]);
        cli_put_floats(table, &result->vertices[9 * at], 9);
    }
}

static void put_mini_spheres(cli_table *table, const sl_tfrags_result *result, size_t i,
                             size_t index) {
    for (size_t at = result->first_mini_spheres[i]; at < result->first_mini_spheres[i + 1]; at++) {
        cli_put_integer(table, (int64_t)index);
        cli_put_floats(table, &result->mini_spheres[4 * at], 4);
        cli_put_floats(table, &result->mini_distances[at], 1);
        cli_put_integer(table, result->mini_textures[at]);
    }
}

static void add_point_columns(cli_table *table, int point_count) {
    for (int point = 1; point <= point_count; point++) {
        char names[sizeof "x-2147483648," * 3];
        snprintf(names, sizeof names, "x%d,y%d,z%d", point, point, point);
        cli_table_columns(table, names);
    }
}

static sl_status run_tfrags(cli_run *run, sl_error *error) {
    const cli_arguments *arguments = &run->arguments;
    sl_tfrags_query query = {0};
    bool corners = cli_has(arguments, "corners");
    bool minis = cli_has(arguments, "mini-spheres");
    SL_TRY(cli_exclude(arguments, "triangles", (const char *[]){"corners", "mini-spheres", NULL},
                       error));
    SL_TRY(cli_exclude(arguments, "mini-spheres", (const char *[]){"corners", NULL}, error));
    SL_TRY(cli_has(arguments, "lod") ? cli_require(arguments, "triangles", "--lod", error) : SL_OK);
    SL_TRY(cli_read_query(run, &sl_tfrags_operation, NULL, &query, error));
    SL_TRY(cli_describe(run, error));
    size_t total = run->description.tfrag_count;
    size_t remaining = query.first < total ? total - query.first : 0;
    size_t left = query.count == 0 || query.count > remaining ? remaining : query.count;

    cli_table *table = &run->table;
    cli_table_columns(
        table, query.vertices ? "index,triangle"
               : minis        ? "index,x,y,z,radius,distance,texture"
                       : "index,x,y,z,radius,triangles,lod1_triangles,lod2_triangles,base_only");
    add_point_columns(table, query.vertices ? 3 : corners ? 8 : 0);
    do {
        query.count = cli_share(left, TFRAGS_PER_REQUEST);
        sl_tfrags_result result;
        SL_TRY(cli_ask_query(run, &sl_tfrags_operation, &query, &result, error));
        for (size_t i = 0; i < result.count; i++) {
            if (query.vertices) {
                put_triangles(table, &result, i, query.first + i);
            } else if (minis) {
                put_mini_spheres(table, &result, i, query.first + i);
            } else {
                put_tfrag(table, &result, i, query.first + i, corners);
            }
        }
        query.first += query.count;
        left -= query.count;
    } while (left > 0);
    return SL_OK;
}

static const sl_option options[] = {
    {"first", "INDEX", .help = "The first tfrag to give. Default 0."},
    {"count", "N", .help = "How many. Default: all that remain."},
    {"corners", .help = "Also give the eight clip corners."},
    {"triangles", .help = "Give a row for each triangle instead, with its vertices."},
    {"lod", "0|1|2", .help = "Whose triangles to give. Default 0, the finest."},
    {"mini-spheres", .help = "Give a row for each mini sphere instead."},
    {0},
};

const cli_command cli_tfrags = {
    .name = "tfrags",
    .operands = CLI_WORLD,
    .summary = "What the terrain fragments hold.",
    .details = "Each tfrag has a row with its bounding sphere and its triangle count at each LOD.",
    .example = "sightline tfrags sample --first 3 --count 1 --triangles",
    .options = {options, cli_instance_options},
    .run = run_tfrags,
};
