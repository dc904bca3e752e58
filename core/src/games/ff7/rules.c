/* The game's models, and where each may go. */
#include "games/ff7/rules.h"

#include "fail.h"
#include "games/ff7/queries.h"

enum {
    ON_FOOT = 0x721B6F83,
    CHOCOBO = 0x321B6F83,
    ASHORE = 0x021B6F83, /* Where a rider may leave a vehicle. */
    SHALLOWS = 0x00000070,
    BRIDGES = 0x20006000,

    HAS_LEGS = 1 << 0,   /* Keeps to a bridge that it is on. */
    IS_CHOCOBO = 1 << 1, /* Is left only on ground at about its own height. */
    SETS_DOWN = 1 << 2,  /* Is not left on a triangle with script 7. */
    FLIES = 1 << 3,      /* Takes the lowest floor. */
    IS_WIDE = 1 << 4,
    RIDDEN = HAS_LEGS | IS_CHOCOBO | SETS_DOWN,
};

typedef struct model {
    const char *name;
    uint32_t mask; /* A bit for each type of terrain. */
    uint32_t getting_off_mask;
    uint32_t traits;
} model;

static const model models[] = {
    {"any", UINT32_MAX, UINT32_MAX, 0},
    {"on-foot", ON_FOOT, ON_FOOT, HAS_LEGS},
    {"wild-chocobo", CHOCOBO, CHOCOBO, RIDDEN},
    {"yellow-chocobo", CHOCOBO, CHOCOBO, RIDDEN},
    {"green-chocobo", 0x321B6F87, CHOCOBO, RIDDEN},
    {"blue-chocobo", 0x321B6FF3, CHOCOBO, RIDDEN},
    {"black-chocobo", 0x325B7FF7, CHOCOBO, RIDDEN},
    {"gold-chocobo", 0x375B7FFF, CHOCOBO, RIDDEN},
    {"highwind", UINT32_MAX, ASHORE, FLIES | SETS_DOWN},
    {"highwind-landing", 0x00000001, ASHORE, FLIES | SETS_DOWN},
    {"tiny-bronco", SHALLOWS, 0x00020800, FLIES | IS_WIDE},
    {"tiny-bronco-flying", UINT32_MAX, SHALLOWS, FLIES | IS_WIDE},
    {"tiny-bronco-landing", SHALLOWS, SHALLOWS, FLIES | IS_WIDE},
    {"buggy", 0x331B6F13, ASHORE, SETS_DOWN},
    {"submarine", 0x04048008, ASHORE, SETS_DOWN},
    {"cargo-ship", 0x04040008, 0x04040008, 0},
    {"midgar-zolom", 0x00000080, 0x00000080, 0},
};

/* "Gold Chocobo" and "gold_chocobo" are "gold-chocobo". */
static bool is_named(const model *known, const char *name) {
    const char *letter = known->name;
    for (; *letter && *name; letter++, name++) {
        bool parts = *letter == '-' && (*name == ' ' || *name == '_');
        if (!parts && *letter != *name &&
            !(*name >= 'A' && *name <= 'Z' && *letter == *name + 'a' - 'A')) {
            return false;
        }
    }
    return *letter == *name;
}

static sl_status find_model(const model **found, const char *name, sl_error *error) {
    size_t count = sizeof models / sizeof *models;
    for (size_t i = 0; i < count; i++) {
        if (is_named(&models[i], name)) {
            *found = &models[i];
            return SL_OK;
        }
    }
    char names[SL_ERROR_BYTES] = "";
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", models[i].name);
    }
    return SL_FAIL(error, SL_NOT_FOUND, "there is no model \"%.60s\"; those known are %s", name,
                   names);
}

static bool any_is_set(const sl_ff7_options *options) {
    return (options->model && *options->model) || options->getting_off || options->on_bridge ||
           options->skip_degenerate || options->wide_fans || options->stride != 0;
}

bool sl_ff7_decides(const sl_world_data *world, const sl_ff7_options *options) {
    return (world->ff7 && !options->plain) || any_is_set(options);
}

sl_status sl_ff7_check_field(const sl_world_data *world, sl_error *error) {
    return world->description.ff7 == SL_FF7_FIELD
               ? SL_OK
               : SL_FAIL(error, SL_INVALID,
                         "the world is no FF7 field, so it has no triangles to lock");
}

static sl_status check_options(const sl_world_data *world, const sl_ff7_options *options,
                               sl_error *error) {
    if (!world->ff7 || options->plain) {
        return SL_FAIL(error, SL_INVALID, "the query has FF7 options, but %s",
                       world->ff7 ? "also turns the game's rules off with plain"
                                  : "the world is no FF7 map or field");
    }
    if (!(options->stride == 0 || options->stride >= 1)) {
        return SL_FAIL(error, SL_INVALID, "the stride is %g; it must be at least 1",
                       options->stride);
    }
    sl_ff7_options for_maps = *options;
    for_maps.stride = 0;
    if (world->description.ff7 == SL_FF7_FIELD && any_is_set(&for_maps)) {
        return SL_FAIL(error, SL_INVALID,
                       "the query has options for an FF7 world map, but the world is a field");
    }
    return SL_OK;
}

sl_status sl_ff7_rules_from(sl_ff7_rules *rules, const sl_context *context,
                            const sl_ff7_options *options, const sl_ground_rules *ground,
                            const sl_ground_query *query, sl_error *error) {
    const sl_world_data *world = context->world;
    *rules = (sl_ff7_rules){context, world->ff7, options, .ground = *ground};
    SL_TRY(check_options(world, options, error));
    const model *who = &models[0];
    bool named = options->model && *options->model;
    SL_TRY(named ? find_model(&who, options->model, error) : SL_OK);
    rules->surfaces = ground->surfaces;
    rules->ground.surfaces = NULL;
    rules->selective = sl_ground_is_selective(context, &rules->ground);
    rules->stored = query ? sl_rules_for_memory(ground, query) : *ground;
    rules->mask = options->getting_off ? who->getting_off_mask : who->mask;
    rules->bridge_mask = who->traits & HAS_LEGS ? BRIDGES : 0;
    rules->avoids_script_7 = options->getting_off && (who->traits & SETS_DOWN);
    rules->stays_level = options->getting_off && (who->traits & IS_CHOCOBO);
    rules->probe_radius = who->traits & IS_WIDE ? 350 : 200;
    if ((named || !query) && ground->pick == SL_PICK_HIGHEST) {
        bool lowest = (who->traits & FLIES) || world->description.ff7 == SL_FF7_WM2;
        rules->ground.pick = lowest ? SL_PICK_LOWEST : SL_PICK_NEAREST;
        rules->ground.above = rules->stored.above;
    }
    return SL_OK;
}
