/* A game server's tick on the sample world, in one round trip. A thief runs up to the house, where
 * a guard stands in the hall, and the front door slams shut.
 *
 *     cc game_server.c $(pkg-config --cflags --libs sightline-client) -o game_server
 *     ./game_server [HOST:PORT]
 */
#include <sightline/client.h>

#include <inttypes.h>
#include <stdio.h>

enum {
    TICKS = 6,
    DOOR_SHUTS_AT = 4,
    TIMEOUT_MS = 5000, /* A real server would allow a part of its tick. */
};

enum {
    GUARD,
    THIEF,
    PLAYERS
};

static const uint64_t ids[PLAYERS] = {100, 200};
static const float eye_height = 1.6F;

/* Returns false after a failure, which the error describes. */
static bool tick(sl_client *client, sl_batch *batch, int number, float eyes[PLAYERS][3],
                 sl_error *error) {
    sl_batch_reset(batch, "sample");
    sl_batch_use_instance(batch, "heist");
    if (number == 0) {
        sl_batch_add_create_instance(batch, NULL); /* It ends with this connection. */
    }

    /* Operations take effect in order, so the queries see these changes. */
    const char *door = "front";
    sl_doors_update doors = {.shut = {.names = &door, .name_count = number == DOOR_SHUTS_AT}};
    sl_movers_update players = {
        .action = number == 0 ? SL_UPDATE_ADD : SL_UPDATE_MOVE,
        .count = PLAYERS,
        .ids = ids,
        .positions = *eyes,
    };
    size_t doors_set = sl_batch_add_set_doors(batch, &doors);
    size_t players_set = sl_batch_add_set_movers(batch, &players);

    /* Where do they stand, has the guard a shot, and whom must his client be told about? */
    sl_ground_query floors = {.points = *eyes, .count = PLAYERS};
    sl_sight_query shot = {.origins = eyes[GUARD], .targets = eyes[THIEF], .count = 1};
    sl_watch_query interest = {
        .views.cameras = {.shared.kind = SL_CAMERA_ALL_ROUND, .count = 1, .eyes = eyes[GUARD]},
        .viewers = &ids[GUARD],
    };
    size_t floors_asked = sl_batch_add_ground(batch, &floors);
    size_t shot_asked = sl_batch_add_sight(batch, &shot);
    size_t interest_asked = sl_batch_add_watch(batch, &interest);

    sl_ground_result ground;
    sl_sight_result sight;
    sl_watch_result changes;
    if (sl_client_call(client, batch, TIMEOUT_MS, error) != SL_OK ||
        sl_batch_get_status(batch, doors_set, error) != SL_OK ||
        sl_batch_get_status(batch, players_set, error) != SL_OK ||
        sl_batch_get_ground(batch, floors_asked, &ground, error) != SL_OK ||
        sl_batch_get_sight(batch, shot_asked, &sight, error) != SL_OK ||
        sl_batch_get_watch(batch, interest_asked, &changes, error) != SL_OK) {
        return false;
    }

    for (size_t i = 0; i < PLAYERS; i++) {
        if (ground.statuses[i] == SL_GROUND_FOUND) {
            eyes[i][2] = ground.heights[i] + eye_height;
        }
    }
    printf("tick %d: the thief stands at height %.1f, and the shot is %s\n", number,
           ground.heights[THIEF], sight.statuses[0] == SL_SIGHT_CLEAR ? "clear" : "blocked");
    for (uint32_t i = 0; i < changes.entered.seen.first_movers[1]; i++) {
        printf("  player %" PRIu64 " comes into view\n", changes.entered.seen.movers[i]);
    }
    for (uint32_t i = 0; i < changes.left.first_movers[1]; i++) {
        printf("  player %" PRIu64 " goes out of view\n", changes.left.movers[i]);
    }
    return true;
}

int main(int argc, char **argv) {
    float eyes[PLAYERS][3] = {[GUARD] = {0, 2, 1.9F}, [THIEF] = {6, -12, 1.6F}};
    sl_client_options options = {.address = argc > 1 ? argv[1] : NULL};
    sl_client *client = NULL;
    sl_batch *batch = NULL;
    sl_error error;
    bool ok = sl_client_connect(&options, &client, &error) == SL_OK &&
              sl_batch_create(&batch, &error) == SL_OK;
    for (int number = 0; ok && number < TICKS; number++) {
        ok = tick(client, batch, number, eyes, &error);
        eyes[THIEF][0] /= 3;
        eyes[THIEF][1] += 1.5F;
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    sl_batch_destroy(batch);
    sl_client_destroy(client);
    return ok ? 0 : 1;
}
