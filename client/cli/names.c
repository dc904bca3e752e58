/* Between the names that people use and the indices that queries use. */
#include "command.h"
#include "fail.h"

#include <stdlib.h>
#include <string.h>

const cli_option cli_layer_options[] = {
    {"layers", "LAYER,...", "Count only these layers, by name or bit number.", .repeats = true},
    {0},
};

const cli_option cli_door_options[] = {
    {"shut", "DOOR", "Shut every door of this name. May be repeated.", .repeats = true},
    {"shut-portal", "INDEX", "Shut the door that has this portal index.", .repeats = true},
    {0},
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

sl_status cli_surfaces(cli_run *run, sl_error *error) {
    if (!cli_has(&run->arguments, "surfaces")) {
        return SL_OK;
    }
    SL_TRY(cli_describe(run, error));
    name_list list = {"surface", run->description.surface_names, run->description.surface_count};
    bool *chosen = calloc(list.count + 1, sizeof *chosen);
    if (!chosen) {
        return SL_FAIL_MEMORY(error);
    }
    sl_status status = mark_all(run, "surfaces", list, chosen, error);
    for (size_t i = 0; i < list.count && status == SL_OK; i++) {
        if (chosen[i] && !SL_PUSH(run->surfaces, (int32_t)i)) {
            status = SL_FAIL_MEMORY(error);
        }
    }
    free(chosen);
    return status;
}

sl_status cli_doors(cli_run *run, sl_doors *doors, sl_error *error) {
    const char *text = NULL;
    for (size_t nth = 0; (text = cli_nth(&run->arguments, "shut", nth)); nth++) {
        if (!SL_PUSH(run->door_names, text)) {
            return SL_FAIL_MEMORY(error);
        }
    }
    for (size_t nth = 0; (text = cli_nth(&run->arguments, "shut-portal", nth)); nth++) {
        int32_t portal = 0;
        if (!cli_parse_index(text, &portal)) {
            return SL_FAIL(error, SL_INVALID, "--shut-portal takes an index, not '%s'", text);
        }
        if (!SL_PUSH(run->door_portals, portal)) {
            return SL_FAIL_MEMORY(error);
        }
    }
    *doors = (sl_doors){
        .portals = run->door_portals.items,
        .portal_count = run->door_portals.count,
        .names = run->door_names.items,
        .name_count = run->door_names.count,
    };
    return SL_OK;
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

const char *cli_surface_name(const cli_run *run, int32_t index) {
    const sl_description *world = &run->description;
    return (size_t)index < world->surface_count ? world->surface_names[index] : NULL;
}

void cli_put_ids(cli_run *run, int32_t object, int32_t triangle, int32_t surface) {
    cli_put_index(&run->table, object);
    cli_put_text(&run->table, cli_object_name(run, object));
    cli_put_index(&run->table, triangle);
    cli_put_index(&run->table, surface);
    cli_put_text(&run->table, cli_surface_name(run, surface));
}
