/* libsightline-client: ask a Sightline daemon.
 *
 * Put any mix of operations in a batch, send it through a client, and read the results from it:
 *
 *     sl_batch_reset(batch, "harbour");
 *     size_t lines = sl_batch_add_sight(
 *         batch, &(sl_sight_query){.origins = eyes, .targets = heads, .count = 64});
 *     size_t feet = sl_batch_add_ground(batch, &(sl_ground_query){.points = eyes, .count = 64});
 *
 *     sl_sight_result sight;
 *     sl_ground_result ground;
 *     if (sl_client_call(client, batch, 100, &error) != SL_OK ||
 *         sl_batch_get_sight(batch, lines, &sight, &error) != SL_OK ||
 *         sl_batch_get_ground(batch, feet, &ground, &error) != SL_OK) {
 *         puts(error.message);
 *     }
 *
 * A client and the batches pending on it are for one thread at a time. The library has no globals,
 * starts no threads and raises no signals. Clients and batches keep their memory, so once they
 * have carried their largest request, reusing them allocates nothing. */
#ifndef SIGHTLINE_CLIENT_H
#define SIGHTLINE_CLIENT_H

#include <sightline/description.h>
#include <sightline/queries.h>
#include <sightline/scene.h>
#include <sightline/served.h>
#include <sightline/updates.h>

/* One request and, once it is answered, its reply. */
typedef struct sl_batch sl_batch;

/* One connection to a daemon. */
typedef struct sl_client sl_client;

/* Building a batch. */

/* The new batch is empty and names no world. */
SL_API sl_status sl_batch_create(sl_batch **batch, sl_error *error);

/* Accepts NULL, and a pending batch, whose reply is then dropped. */
SL_API void sl_batch_destroy(sl_batch *batch);

/* Empties the batch and names its world. NULL suits a daemon that serves only one. If the batch
 * was pending, its reply is dropped. */
SL_API void sl_batch_reset(sl_batch *batch, const char *world);

/* Call after resetting: the whole batch then reads and changes this instance, and no other request
 * comes between its operations. The world may then be NULL, unless the batch creates the instance.
 * An unknown one fails the request with SL_NOT_FOUND. NULL leaves the world as it was loaded. */
SL_API void sl_batch_use_instance(sl_batch *batch, const char *instance);

/* These copy the query with its arrays, and return the operation's index, which counts from 0. A
 * failure, such as a NULL array, is kept until the batch is reset, and sending reports it. */

SL_API size_t sl_batch_add_sight(sl_batch *batch, const sl_sight_query *query);
SL_API size_t sl_batch_add_ground(sl_batch *batch, const sl_ground_query *query);
SL_API size_t sl_batch_add_walk(sl_batch *batch, const sl_walk_query *query);
SL_API size_t sl_batch_add_snap(sl_batch *batch, const sl_snap_query *query);
SL_API size_t sl_batch_add_random_points(sl_batch *batch, const sl_random_points_query *query);
SL_API size_t sl_batch_add_sweep(sl_batch *batch, const sl_sweep_query *query);
SL_API size_t sl_batch_add_move(sl_batch *batch, const sl_move_query *query);
SL_API size_t sl_batch_add_locks(sl_batch *batch);
SL_API size_t sl_batch_add_visible(sl_batch *batch, const sl_visible_query *query);
SL_API size_t sl_batch_add_clip(sl_batch *batch, const sl_clip_query *query);
SL_API size_t sl_batch_add_clip_views(sl_batch *batch, const sl_clip_views_query *query);
SL_API size_t sl_batch_add_billboards(sl_batch *batch, const sl_billboards_query *query);
SL_API size_t sl_batch_add_billboard_set(sl_batch *batch, const sl_billboard_set_query *query);
SL_API size_t sl_batch_add_tfrags(sl_batch *batch, const sl_tfrags_query *query);
SL_API size_t sl_batch_add_describe(sl_batch *batch);
SL_API size_t sl_batch_add_triangles(sl_batch *batch, const sl_triangles_query *query);
SL_API size_t sl_batch_add_describe_part(sl_batch *batch, const sl_describe_part_query *query);
SL_API size_t sl_batch_add_placements(sl_batch *batch, const sl_placements_query *query);
SL_API size_t sl_batch_add_samples(sl_batch *batch, const sl_samples_query *query);
SL_API size_t sl_batch_add_shapes(sl_batch *batch);
SL_API size_t sl_batch_add_volume_triangles(sl_batch *batch,
                                            const sl_volume_triangles_query *query);
SL_API size_t sl_batch_add_views(sl_batch *batch, const sl_views_query *query);
SL_API size_t sl_batch_add_explain(sl_batch *batch, const sl_explain_query *query);
SL_API size_t sl_batch_add_trace(sl_batch *batch, const sl_visible_query *query);
SL_API size_t sl_batch_add_locate(sl_batch *batch, const sl_locate_query *query);
SL_API size_t sl_batch_add_doors(sl_batch *batch, const sl_doors_query *query);
SL_API size_t sl_batch_add_movers(sl_batch *batch);
SL_API size_t sl_batch_add_viewers(sl_batch *batch, const sl_viewers_query *query);
SL_API size_t sl_batch_add_worlds(sl_batch *batch);
SL_API size_t sl_batch_add_instances(sl_batch *batch);
SL_API size_t sl_batch_add_stats(sl_batch *batch);

/* These change the batch's instance. */

/* It must come first. If it fails, as when the name is taken, so does the whole request. The
 * lifetime may be NULL. */
SL_API size_t sl_batch_add_create_instance(sl_batch *batch, const sl_lifetime *lifetime);
SL_API size_t sl_batch_add_reset_instance(sl_batch *batch);
SL_API size_t sl_batch_add_drop_instance(sl_batch *batch);
SL_API size_t sl_batch_add_set_doors(sl_batch *batch, const sl_doors_update *update);
SL_API size_t sl_batch_add_set_movers(sl_batch *batch, const sl_movers_update *update);
SL_API size_t sl_batch_add_set_locks(sl_batch *batch, const sl_locks_update *update);
SL_API size_t sl_batch_add_set_billboards(sl_batch *batch, const sl_billboards_update *update);
/* Its result is what changed since you last got one for the viewer through this client, so one that
 * is lost, late or unread loses nothing. */
SL_API size_t sl_batch_add_watch(sl_batch *batch, const sl_watch_query *query);
SL_API size_t sl_batch_add_interest(sl_batch *batch, const sl_interest_query *query);

/* Connecting. */

/* Zeros give every default. */
typedef struct sl_client_options {
    /* HOST:PORT, [HOST]:PORT for IPv6, or unix:PATH. Default: the environment variable
     * SIGHTLINE_SERVER, else 127.0.0.1:7370. */
    const char *address;
    int connect_timeout_ms; /* Default 5,000. It does not cover looking up a host's name. */
    size_t reply_bytes;     /* A longer reply ends the connection. Default 256 MiB. */
    const char *token;      /* For a daemon that was given tokens. */
    int reconnect_ms;       /* How long to try after losing the connection. Default 5,000; negative:
                               never. */
} sl_client_options;

/* Blocks until connected. `options` may be NULL. */
SL_API sl_status sl_client_connect(const sl_client_options *options, sl_client **client,
                                   sl_error *error);

/* Accepts NULL. Pending batches fail with SL_IO, and answered ones keep their results. */
SL_API void sl_client_destroy(sl_client *client);

/* A client that loses its connection makes a new one, with back-off, within the calls that send,
 * wait or advance. Pending batches that change nothing are sent again. One that changes something
 * and had been sent fails with SL_IO, and may or may not have taken effect. After `reconnect_ms`
 * they all fail, and the next one sent starts the attempts over. */

/* Whether it is connected just now. */
SL_API bool sl_client_connected(const sl_client *client);

/* The sockets opened so far. When it rises, the descriptor is a new one, and the instances that
 * ended with the old connection are gone. */
SL_API uint64_t sl_client_connection_count(const sl_client *client);

/* Sending and waiting. */

enum {
    SL_FOREVER = -1 /* In place of a time-out. */
};

/* Sends the batch and waits for its reply. SL_OK means that the daemon answered the request, though
 * single operations may have failed. After SL_TIMEOUT the late reply is dropped, and the client and
 * the batch can be used again at once. If the batch had yet to be sent, it never is, unless it
 * changes something. While 32 MiB of such changes wait, sending another fails with SL_LIMIT. */
SL_API sl_status sl_client_call(sl_client *client, sl_batch *batch, int timeout_ms,
                                sl_error *error);

/* Makes the batch pending, and never blocks: what the socket does not take now is sent later. Any
 * number of batches may be pending, and they are answered in order. One that is no longer pending
 * may be sent again, with or without more operations. */
SL_API sl_status sl_client_send(sl_client *client, sl_batch *batch, sl_error *error);

/* Waits until the batch is no longer pending, and returns as sl_client_call does, except that it
 * stays pending after SL_TIMEOUT. A time-out of 0 never blocks, which suits a look each tick. */
SL_API sl_status sl_client_wait(sl_client *client, sl_batch *batch, int timeout_ms,
                                sl_error *error);

/* Changing what the daemon serves. These block, and the time-out is for each of their requests. */

/* Sends the scene, and waits until the daemon has built it and serves it under that name, in place
 * of any world that had it. `hash` may be NULL. A refusal changes nothing, but after SL_TIMEOUT the
 * build may yet finish. Use a client of its own, since later batches wait for the build. */
SL_API sl_status sl_client_upload(sl_client *client, const char *world, const sl_scene *scene,
                                  int timeout_ms, uint64_t *hash, sl_error *error);

/* The world's instances keep it until they end. */
SL_API sl_status sl_client_unload(sl_client *client, const char *world, int timeout_ms,
                                  sl_error *error);

/* Your own event loop: watch the descriptor for the events, call sl_client_advance when one comes,
 * and read the batches that are no longer pending. */

typedef enum sl_event {
    SL_EVENT_READ = 1 << 0,
    SL_EVENT_WRITE = 1 << 1,
} sl_event;

/* Watch it, but do not read, write or close it. It is -1 between attempts to reconnect. */
SL_API int sl_client_descriptor(const sl_client *client);

/* sl_event bits, which may change with each call that sends, waits or advances. 0 while
 * there is no descriptor. */
SL_API unsigned sl_client_events(const sl_client *client);

/* Advance after this long even if no event has come. SL_FOREVER: there is no need. */
SL_API int sl_client_timeout_ms(const sl_client *client);

/* Writes and reads all that can be without blocking, so edge-triggered loops are safe. It fails
 * only when the client has given up on the connection. */
SL_API sl_status sl_client_advance(sl_client *client, sl_error *error);

SL_API bool sl_batch_pending(const sl_batch *batch);

/* Reading results. */

/* The content hash of the world that answered. When it changes, so may the indices in results.
 * 0 if no world answered. */
SL_API uint64_t sl_batch_world_hash(const sl_batch *batch);

typedef enum sl_change {
    SL_CHANGED_WORLD = 1 << 0,
    SL_CHANGED_INSTANCE = 1 << 1,
} sl_change;

/* sl_change bits: what answered this batch is not what last answered its client under that name,
 * as after a reload, on another replica, or when someone has made the instance anew. */
SL_API unsigned sl_batch_changes(const sl_batch *batch);

/* These take the index that adding returned. They fail with the whole request's error if it had
 * one, else with the operation's own. The length of every column is checked against the query, and
 * a wrong one is SL_PROTOCOL. A result points into the batch, and is valid until that is reset,
 * sent again or destroyed. */

SL_API sl_status sl_batch_get_sight(sl_batch *batch, size_t index, sl_sight_result *result,
                                    sl_error *error);
SL_API sl_status sl_batch_get_ground(sl_batch *batch, size_t index, sl_ground_result *result,
                                     sl_error *error);
SL_API sl_status sl_batch_get_walk(sl_batch *batch, size_t index, sl_walk_result *result,
                                   sl_error *error);
SL_API sl_status sl_batch_get_snap(sl_batch *batch, size_t index, sl_snap_result *result,
                                   sl_error *error);
SL_API sl_status sl_batch_get_random_points(sl_batch *batch, size_t index,
                                            sl_random_points_result *result, sl_error *error);
SL_API sl_status sl_batch_get_sweep(sl_batch *batch, size_t index, sl_sweep_result *result,
                                    sl_error *error);
SL_API sl_status sl_batch_get_move(sl_batch *batch, size_t index, sl_move_result *result,
                                   sl_error *error);
SL_API sl_status sl_batch_get_locks(sl_batch *batch, size_t index, sl_locks_result *result,
                                    sl_error *error);
SL_API sl_status sl_batch_get_visible(sl_batch *batch, size_t index, sl_visible_result *result,
                                      sl_error *error);
SL_API sl_status sl_batch_get_clip(sl_batch *batch, size_t index, sl_clip_result *result,
                                   sl_error *error);
SL_API sl_status sl_batch_get_clip_views(sl_batch *batch, size_t index,
                                         sl_clip_views_result *result, sl_error *error);
SL_API sl_status sl_batch_get_billboards(sl_batch *batch, size_t index,
                                         sl_billboards_result *result, sl_error *error);
SL_API sl_status sl_batch_get_billboard_set(sl_batch *batch, size_t index,
                                            sl_billboard_set_result *result, sl_error *error);
SL_API sl_status sl_batch_get_tfrags(sl_batch *batch, size_t index, sl_tfrags_result *result,
                                     sl_error *error);
/* Names are valid UTF-8 here: each byte that the level did not give so has become U+FFFD. */
SL_API sl_status sl_batch_get_describe(sl_batch *batch, size_t index, sl_description *result,
                                       sl_error *error);
SL_API sl_status sl_batch_get_triangles(sl_batch *batch, size_t index, sl_triangles_result *result,
                                        sl_error *error);
SL_API sl_status sl_batch_get_volume_triangles(sl_batch *batch, size_t index,
                                               sl_volume_triangles_result *result, sl_error *error);
SL_API sl_status sl_batch_get_describe_part(sl_batch *batch, size_t index, sl_description *result,
                                            sl_error *error);
SL_API sl_status sl_batch_get_placements(sl_batch *batch, size_t index,
                                         sl_placements_result *result, sl_error *error);
SL_API sl_status sl_batch_get_samples(sl_batch *batch, size_t index, sl_samples_result *result,
                                      sl_error *error);
SL_API sl_status sl_batch_get_shapes(sl_batch *batch, size_t index, sl_shapes_result *result,
                                     sl_error *error);
SL_API sl_status sl_batch_get_worlds(sl_batch *batch, size_t index, sl_worlds_result *result,
                                     sl_error *error);
SL_API sl_status sl_batch_get_instances(sl_batch *batch, size_t index, sl_instances_result *result,
                                        sl_error *error);
SL_API sl_status sl_batch_get_stats(sl_batch *batch, size_t index, sl_stats_result *result,
                                    sl_error *error);
SL_API sl_status sl_batch_get_views(sl_batch *batch, size_t index, sl_views_result *result,
                                    sl_error *error);
SL_API sl_status sl_batch_get_explain(sl_batch *batch, size_t index, sl_explain_result *result,
                                      sl_error *error);
SL_API sl_status sl_batch_get_trace(sl_batch *batch, size_t index, sl_trace_result *result,
                                    sl_error *error);
SL_API sl_status sl_batch_get_locate(sl_batch *batch, size_t index, sl_locate_result *result,
                                     sl_error *error);
SL_API sl_status sl_batch_get_doors(sl_batch *batch, size_t index, sl_doors_result *result,
                                    sl_error *error);
SL_API sl_status sl_batch_get_movers(sl_batch *batch, size_t index, sl_movers_result *result,
                                     sl_error *error);
SL_API sl_status sl_batch_get_viewers(sl_batch *batch, size_t index, sl_viewers_result *result,
                                      sl_error *error);
SL_API sl_status sl_batch_get_set_movers(sl_batch *batch, size_t index, sl_update_result *result,
                                         sl_error *error);
SL_API sl_status sl_batch_get_set_billboards(sl_batch *batch, size_t index,
                                             sl_update_result *result, sl_error *error);
SL_API sl_status sl_batch_get_watch(sl_batch *batch, size_t index, sl_watch_result *result,
                                    sl_error *error);
SL_API sl_status sl_batch_get_interest(sl_batch *batch, size_t index, sl_interest_result *result,
                                       sl_error *error);

/* Whether an operation of any kind succeeded. It is all there is to get from those not above. */
SL_API sl_status sl_batch_get_status(sl_batch *batch, size_t index, sl_error *error);

#endif
