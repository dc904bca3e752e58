/* For each line of its input, sends a flight of batches through the C client, prints "sent", checks
 * every answer, and prints how many connections it has needed so far. */
#include <sightline/client.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FLIGHT = 64,
    PATIENCE_MS = 60000
};

static sl_error error;

static void must(sl_status status) {
    if (status != SL_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* Every third asks over the sample's bridge, and the rest under it, so a slip in order shows. */
static void send_flight(sl_client *client, sl_batch **batches) {
    for (size_t i = 0; i < FLIGHT; i++) {
        const float point[] = {20, -10, i % 3 == 0 ? 5 : 0};
        sl_batch_reset(batches[i], "sample");
        sl_batch_add_ground(batches[i], &(sl_ground_query){.points = point, .count = 1});
        must(sl_client_send(client, batches[i], &error));
    }
}

static void check_flight(sl_client *client, sl_batch **batches) {
    for (size_t i = 0; i < FLIGHT; i++) {
        sl_ground_result ground;
        must(sl_client_wait(client, batches[i], PATIENCE_MS, &error));
        must(sl_batch_get_ground(batches[i], 0, &ground, &error));
        if (!(fabs(ground.heights[0] - (i % 3 == 0 ? 1.2 : -3)) < 1e-5)) {
            fprintf(stderr, "batch %zu has the height %g\n", i, ground.heights[0]);
            exit(EXIT_FAILURE);
        }
    }
}

int main(void) {
    sl_client *client;
    sl_batch *batches[FLIGHT];
    setvbuf(stdout, NULL, _IOLBF, 0);
    must(sl_client_connect(&(sl_client_options){.token = getenv("SIGHTLINE_TOKEN")}, &client,
                           &error));
    for (size_t i = 0; i < FLIGHT; i++) {
        must(sl_batch_create(&batches[i], &error));
    }
    while (getchar() == '\n') {
        send_flight(client, batches);
        puts("sent");
        check_flight(client, batches);
        printf("%d\n", (int)sl_client_connection_count(client));
    }
    for (size_t i = 0; i < FLIGHT; i++) {
        sl_batch_destroy(batches[i]);
    }
    sl_client_destroy(client);
    return EXIT_SUCCESS;
}
