/* One daemon, client and batch for a test, with short ways to use them. */
#ifndef TEST_LIVE_H
#define TEST_LIVE_H

#include "daemon.h"
#include "support/check.h"

#define IDS(...) ((const uint64_t[]){__VA_ARGS__})
#define DOOR(name) ((sl_doors){.names = (const char *const[]){name}, .name_count = 1})

extern test_daemon served;
extern sl_client *client;
extern sl_batch *batch;

/* Fixtures. The daemon serves the sample on four threads. */
int live_start(void **state);
int live_stop(void **state);

/* Empties the batch and returns it. Either name may be NULL. */
sl_batch *live_request(const char *world, const char *instance);

/* Sends the batch, and requires that the operations up to this one succeed. */
void live_call(size_t last_index);

/* Sends the batch, and requires that the request or else its first operation fails. */
void live_refused(sl_status status, const char *cause);

void live_create(const char *world, const char *instance, sl_lifetime lifetime);

/* Returns the hash. */
uint64_t live_upload(const char *world, const sl_scene *scene);

/* The result of an operation of the batch, which must have succeeded. */
#define GET(kind, index, result)                                                                   \
    do {                                                                                           \
        sl_error get_error;                                                                        \
        assert_ok(sl_batch_get_##kind(batch, (index), (result), &get_error), &get_error);          \
    } while (0)

/* One step of waiting for what must soon happen. It fails the test after PATIENCE_MS of them. */
void live_pause(int *waited_ms);

#endif
