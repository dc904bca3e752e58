/* Between the names that people use and the indices that queries use. */
#include "command.h"
#include "fail.h"

#include <stdlib.h>
#include <string.h>

const sl_option cli_layer_options[] = {
    {"layers", "LAYER,...", "Count only these layers, by name or bit number.", .repeats = true},
    {0},
};

const sl_option cli_door_options[] = {
    {"shut", "DOOR", "Shut every door of this name. May be repeated.", .repeats = true},
    {"shut-portal", "INDEX", "Shut the door that has this portal index.", .repeats = true},
    {0},
};

const sl_option cli_ignore_options[] = {
    {"ignore", "OBJECT,...", "Pass through these objects, by name or index.", .repeats = true},
    {"ignore-mover", "ID", "Pass through this mover. May be repeated.", .repeats = true},
    {0},
};

const sl_option cli_system_options[] = {
    {"system", "SYSTEM", .help = "Start in this system, by name or index, or outdoors."},
    {0},
};

const char *const cli_object_flag_names[] = {
    "sight",     "movement",       "ground",      "unclustered", "hidden",  "movable",
    "two-sided", "sight-by-layer", "translucent", "opaque",      "indoors", NULL};

enum {
    FLAGS_BYTES = 128
};

typedef struct name_list {
    const char *noun;
    const char *const *names;
    size_t count;
} name_list;

static sl_status refuse_name(const char *noun, const char *name, sl_error *error) {
    return SL_FAIL(error, SL_NOT_FOUND, "the world has no %s '%s'; 'sightline describe' lists them",
                   noun, name);
}

/* A name takes all that have it. Only where none does may it be a number. */
static sl_status mark(name_list list, const char *name, bool *chosen, sl_error *error) {
    bool found = false;
    for (size_t i = 0; i < list.count && *name; i++) {
        if (strcmp(list.names[i], name) == 0) {
            chosen[i] = found = true;
        }
    }
    int32_t index = 0;
    if (!found && cli_parse_index(name, &index) && (size_t)index < list.count) {
        chosen[index] = found = true;
    }
    return found ? SL_OK : refuse_name(list.noun, name, error);
}

/* Marks what each use of the option lists. A whole value is tried first: a name may hold commas. */
static sl_status mark_all(const cli_run *run, const char *option, name_list list, bool *chosen,
                          sl_error *error) {
    const char *text = NULL;
    for (size_t nth = 0; (text = cli_nth(&run->arguments, option, nth)); nth++) {
        bool more = mark(list, text, chosen, NULL) != SL_OK;
        while (more) {
            size_t length = strcspn(text, ",");
            char *name = strndup(text, length);
            if (!name) {
                return SL_FAIL_MEMORY(error);
            }
            sl_status status = mark(list, name, chosen, error);
            free(name);
            SL_TRY(status);
            more = text[length] == ',';
            text += length + 1;
        }
    }
    return SL_OK;
}

sl_status cli_layers(cli_run *run, sl_optional_mask *layers, sl_error *error) {
    layers->set = cli_has(&run->arguments, "layers");
    if (!layers->set) {
        return SL_OK;
    }
    SL_TRY(cli_describe(run, error));
    bool chosen[SL_LAYER_COUNT] = {0};
    name_list list = {"layer", run->description.layer_names, SL_LAYER_COUNT};
    SL_TRY(mark_all(run, "layers", list, chosen, error));
    for (unsigned bit = 0; bit < SL_LAYER_COUNT; bit++) {
        layers->value |= (uint32_t)chosen[bit] << bit;
    }
    return SL_OK;
}

sl_status cli_object_flags(cli_run *run, uint32_t *flags, sl_error *error) {
    enum {
        FLAG_COUNT = sizeof cli_object_flag_names / sizeof cli_object_flag_names[0] - 1
    };
    const char *text = cli_text(&run->arguments, "flags");
    *flags = 0;
    for (const char *next = text; next && strcmp(text, "none") != 0;) {
        size_t length = strcspn(next, ", ");
        uint32_t found =
            length == strlen("solid") && strncmp(next, "solid", length) == 0 ? SL_OBJECT_SOLID : 0;
        for (unsigned bit = 0; bit < FLAG_COUNT; bit++) {
            const char *name = cli_object_flag_names[bit];
            found |= (uint32_t)(strlen(name) == length && strncmp(next, name, length) == 0) << bit;
        }
        if (!found) {
            return SL_FAIL(error, SL_INVALID, "--flags has no '%.*s'; --help lists them",
                           (int)length, next);
        }
        *flags |= found;
        next = next[length] ? next + length + 1 : NULL;
    }
    return SL_OK;
}

static sl_status list_chosen(cli_run *run, const char *option, name_list list,
                             const int32_t **indices, size_t *count, sl_error *error) {
    bool *chosen = sl_pool_allocate(&run->pool, list.count, sizeof *chosen);
    int32_t *listed = sl_pool_allocate(&run->pool, list.count, sizeof *listed);
    if (!chosen || !listed) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(mark_all(run, option, list, chosen, error));
    for (size_t i = 0; i < list.count; i++) {
        if (chosen[i]) {
            listed[(*count)++] = (int32_t)i;
        }
    }
    *indices = listed;
    return SL_OK;
}

sl_status cli_surfaces(cli_run *run, const char *option, const int32_t **indices, size_t *count,
                       sl_error *error) {
    *count = 0;
    if (!cli_has(&run->arguments, option)) {
        return SL_OK;
    }
    SL_TRY(cli_describe(run, error));
    name_list list = {"surface", run->description.surface_names, run->description.surface_count};
    return list_chosen(run, option, list, indices, count, error);
}

sl_status cli_objects(cli_run *run, const char *option, const int32_t **indices, size_t *count,
                      sl_error *error) {
    *count = 0;
    if (!cli_has(&run->arguments, option)) {
        return SL_OK;
    }
    SL_TRY(cli_describe(run, error));
    size_t total = run->description.object_count;
    const char **names = sl_pool_allocate(&run->pool, total, sizeof *names);
    if (!names) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < total; i++) {
        names[i] = run->description.objects[i].name;
    }
    return list_chosen(run, option, (name_list){"object", names, total}, indices, count, error);
}

sl_status cli_ignored(cli_run *run, sl_objects *ignored, sl_error *error) {
    SL_TRY(cli_objects(run, "ignore", &ignored->objects, &ignored->object_count, error));
    return cli_option_ids(run, "ignore-mover", &ignored->movers, &ignored->mover_count, error);
}

sl_status cli_option_texts(cli_run *run, const char *option, const char *const **texts,
                           size_t *count, sl_error *error) {
    *count = 0;
    while (cli_nth(&run->arguments, option, *count)) {
        ++*count;
    }
    const char **listed = sl_pool_allocate(&run->pool, *count, sizeof *listed);
    for (size_t i = 0; listed && i < *count; i++) {
        listed[i] = cli_nth(&run->arguments, option, i);
    }
    *texts = listed;
    return listed ? SL_OK : SL_FAIL_MEMORY(error);
}

sl_status cli_option_indices(cli_run *run, const char *option, const int32_t **indices,
                             size_t *count, sl_error *error) {
    const char *const *texts = NULL;
    SL_TRY(cli_option_texts(run, option, &texts, count, error));
    int32_t *listed = sl_pool_allocate(&run->pool, *count, sizeof *listed);
    for (size_t i = 0; listed && i < *count; i++) {
        if (!cli_parse_index(texts[i], &listed[i])) {
            return SL_FAIL(error, SL_INVALID, "--%s takes an index, not '%s'", option, texts[i]);
        }
    }
    *indices = listed;
    return listed ? SL_OK : SL_FAIL_MEMORY(error);
}

sl_status cli_option_ids(cli_run *run, const char *option, const uint64_t **ids, size_t *count,
                         sl_error *error) {
    const char *const *texts = NULL;
    SL_TRY(cli_option_texts(run, option, &texts, count, error));
    uint64_t *listed = sl_pool_allocate(&run->pool, *count, sizeof *listed);
    for (size_t i = 0; listed && i < *count; i++) {
        if (!cli_parse_id(texts[i], &listed[i])) {
            return SL_FAIL(error, SL_INVALID, "--%s takes an id, not '%s'", option, texts[i]);
        }
    }
    *ids = listed;
    return listed ? SL_OK : SL_FAIL_MEMORY(error);
}

sl_status cli_system(cli_run *run, sl_optional_index *system, sl_error *error) {
    const char *name = cli_text(&run->arguments, "system");
    if (!name) {
        return SL_OK;
    }
    SL_TRY(cli_describe(run, error));
    *system = (sl_optional_index){true, SL_OUTDOORS};
    for (size_t i = 0; i < run->description.system_count; i++) {
        if (strcmp(run->description.systems[i].name, name) != 0) {
            continue;
        }
        if (system->value != SL_OUTDOORS) {
            return SL_FAIL(error, SL_INVALID, "several systems are named '%s'; give an index",
                           name);
        }
        system->value = (int32_t)i;
    }
    bool found = system->value != SL_OUTDOORS || strcmp(name, "outdoors") == 0 ||
                 strcmp(name, "-1") == 0 || cli_parse_index(name, &system->value);
    return found ? SL_OK : refuse_name("system", name, error);
}

const char *cli_object_name(const cli_run *run, int32_t index) {
    const sl_description *world = &run->description;
    return (size_t)index < world->object_count ? world->objects[index].name : NULL;
}

const char *cli_cluster_name(const cli_run *run, int32_t index) {
    const sl_description *world = &run->description;
    if (index == SL_OUTDOORS) {
        return "outdoors";
    }
    return (size_t)index < world->cluster_count ? world->clusters[index].name : NULL;
}

const char *cli_portal_name(const cli_run *run, int32_t index) {
    const sl_description *world = &run->description;
    return (size_t)index < world->portal_count ? world->portals[index].name : NULL;
}

const char *cli_system_name(const cli_run *run, int32_t index) {
    const sl_description *world = &run->description;
    if (index == SL_OUTDOORS) {
        return "outdoors";
    }
    return (size_t)index < world->system_count ? world->systems[index].name : NULL;
}

const char *cli_surface_name(const cli_run *run, int32_t index) {
    const sl_description *world = &run->description;
    return (size_t)index < world->surface_count ? world->surface_names[index] : NULL;
}

/* Only there does a triangle lack a number in the world. */
static bool has_unnumbered_triangles(const cli_run *run) {
    return run->description.triangle_count > INT32_MAX;
}

void cli_id_columns(cli_run *run) {
    cli_table_columns(&run->table, "object,object_name,triangle,surface,surface_name");
    if (has_unnumbered_triangles(run)) {
        cli_table_columns(&run->table, "object_triangle");
    }
    if (run->instance) {
        cli_table_columns(&run->table, "mover");
    }
}

void cli_put_ids(cli_run *run, int32_t object, int32_t triangle, int32_t surface,
                 const int32_t *object_triangles, const uint64_t *movers, size_t item) {
    cli_put_index(&run->table, object == SL_MOVER ? SL_NONE : object);
    cli_put_text(&run->table, cli_object_name(run, object));
    cli_put_index(&run->table, triangle);
    cli_put_index(&run->table, surface);
    cli_put_text(&run->table, cli_surface_name(run, surface));
    if (has_unnumbered_triangles(run)) {
        cli_put_index(&run->table, object_triangles ? object_triangles[item] : SL_NONE);
    }
    if (run->instance) {
        cli_put_mover(run, object, movers, item);
    }
}

void cli_put_mover(cli_run *run, int32_t object, const uint64_t *movers, size_t item) {
    if (object == SL_MOVER && movers) {
        cli_put_id(&run->table, movers[item]);
    } else {
        cli_put_nothing(&run->table, 1);
    }
}

void cli_put_flags(cli_table *table, uint32_t flags, const char *const *names) {
    char text[FLAGS_BYTES] = "";
    for (; flags && *names; names++, flags >>= 1) {
        size_t used = strlen(text);
        if (flags & 1) {
            snprintf(text + used, FLAGS_BYTES - used, "%s%s", used ? " " : "", *names);
        }
    }
    cli_put_text(table, *text ? text : NULL);
}
