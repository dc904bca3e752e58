#include "uploads.h"

#include "codec/scene.h"
#include "fail.h"
#include "ops/log.h"
#include "service/building.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

typedef enum upload_state {
    RECEIVING,
    QUEUED,
    BUILDING,
    ABANDONED, /* While it was building. The builder frees it. */
    FINISHED,
} upload_state;

/* From the time it is queued until it has finished, the builder has all but `state` to itself. */
struct sl_upload {
    upload_state state;
    TAILQ_ENTRY(sl_upload) in_queue;
    sl_waker waker;
    uint64_t total_bytes;
    sl_buffer bytes;
    uint64_t hash;
    sl_error failure;
    char name[];
};

struct sl_uploads {
    sl_registry *registry;
    const sl_limits *limits;
    atomic_size_t count;
    atomic_size_t core_count;
    pthread_t builder;

    pthread_mutex_t lock; /* Guards the rest, and each upload's state. */
    pthread_cond_t changed;
    TAILQ_HEAD(, sl_upload) queue;
    bool stopping;
};

static void free_upload(sl_uploads *self, sl_upload *upload) {
    sl_buffer_free(&upload->bytes);
    free(upload);
    atomic_fetch_sub(&self->count, 1);
}

static upload_state state_of(sl_uploads *self, const sl_upload *upload) {
    pthread_mutex_lock(&self->lock);
    upload_state state = upload->state;
    pthread_mutex_unlock(&self->lock);
    return state;
}

/* The builder. */

/* Clusters, portals and volumes that share a mesh are each stored, so a small upload can ask for
 * many. */
static sl_status check_faces(const sl_scene *scene, const sl_limits *limits, sl_error *error) {
    sl_scene_size size;
    SL_TRY(sl_scene_measure(scene, &size, error));
    uint64_t faces = size.stored_triangles;
    for (size_t i = 0; i < scene->cluster_count; i++) {
        faces += scene->clusters[i].plane_count + scene->clusters[i].mesh.triangle_count;
    }
    for (size_t i = 0; i < scene->portal_count; i++) {
        const sl_mesh *mesh = &scene->portals[i].mesh;
        faces += mesh->triangle_count ? mesh->triangle_count : mesh->vertex_count;
    }
    for (size_t i = 0; i < scene->volume_count; i++) {
        faces += scene->volumes[i].mesh.triangle_count;
    }
    for (size_t i = 0; i < scene->object_count; i++) {
        faces += scene->objects[i].brushes.plane_count;
    }
    if (faces > limits->upload_faces) {
        return SL_FAIL(error, SL_LIMIT,
                       "%" PRIu64 " triangles and planes pass the limit on faces in an upload, %zu",
                       faces, limits->upload_faces);
    }
    return SL_OK;
}

static sl_status build_world(const sl_building *building, sl_buffer *bytes, sl_world **world,
                             sl_error *error) {
    const sl_limits *limits = building->limits;
    sl_arena arena = {.limit_bytes = limits->upload_decoded_bytes};
    sl_scene scene;
    sl_status status =
        sl_scene_decode(sl_buffer_front(bytes), sl_buffer_size(bytes), &arena, &scene, error);
    sl_buffer_free(bytes);
    if (status == SL_OK) {
        status = check_faces(&scene, limits, error);
    }
    if (status == SL_OK) {
        status = sl_build_within_limits(building, &scene, world, error);
    }
    sl_arena_free(&arena);
    return status;
}

static void build_and_serve(sl_uploads *self, sl_upload *upload) {
    sl_world *world = NULL;
    sl_building building = {upload->name, upload->name, self->limits,
                            sl_threads_beside_clients(self->core_count)};
    sl_status status = build_world(&building, &upload->bytes, &world, &upload->failure);
    if (status == SL_OK && state_of(self, upload) == ABANDONED) {
        status = SL_FAIL(&upload->failure, SL_IO, "its connection ended");
    }
    if (status == SL_OK) {
        status = sl_registry_replace(self->registry, upload->name, world, &upload->failure);
    }
    if (status == SL_OK) {
        upload->hash = sl_world_describe(world)->hash;
        sl_log(SL_LOG_INFO, "uploaded world '%s': hash 0x%016" PRIx64, upload->name, upload->hash);
    } else {
        sl_log(SL_LOG_WARNING, "the upload of world '%s' failed: %s", upload->name,
               upload->failure.message);
    }
    sl_world_release(world);
}

static void *run_builder(void *uploads) {
    sl_uploads *self = uploads;
    sl_give_way_to_clients();
    pthread_mutex_lock(&self->lock);
    while (!self->stopping) {
        sl_upload *upload = TAILQ_FIRST(&self->queue);
        if (!upload) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        TAILQ_REMOVE(&self->queue, upload, in_queue);
        upload->state = BUILDING;
        pthread_mutex_unlock(&self->lock);
        build_and_serve(self, upload);
        pthread_mutex_lock(&self->lock);
        if (upload->state == ABANDONED) {
            free_upload(self, upload);
        } else {
            upload->state = FINISHED;
            upload->waker.wake(upload->waker.context);
        }
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static void free_uploads(sl_uploads *self) {
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

void sl_uploads_set_cores(sl_uploads *uploads, size_t core_count) {
    uploads->core_count = core_count;
}

sl_status sl_uploads_create(sl_registry *registry, const sl_limits *limits, sl_uploads **uploads,
                            sl_error *error) {
    sl_uploads *self = calloc(1, sizeof *self);
    if (!self) {
        return SL_FAIL_MEMORY(error);
    }
    self->registry = registry;
    self->limits = limits;
    TAILQ_INIT(&self->queue);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    int failure = pthread_create(&self->builder, NULL, run_builder, self);
    if (failure) {
        free_uploads(self);
        return SL_FAIL(error, SL_IO, "cannot start a thread: %s", strerror(failure));
    }
    *uploads = self;
    return SL_OK;
}

void sl_uploads_destroy(sl_uploads *uploads) {
    if (uploads) {
        pthread_mutex_lock(&uploads->lock);
        uploads->stopping = true;
        pthread_cond_signal(&uploads->changed);
        pthread_mutex_unlock(&uploads->lock);
        pthread_join(uploads->builder, NULL);
        free_uploads(uploads);
    }
}

/* A connection's side. */

void sl_uploads_end(sl_uploads *uploads, sl_upload **upload) {
    sl_upload *ending = *upload;
    *upload = NULL;
    if (!ending) {
        return;
    }
    pthread_mutex_lock(&uploads->lock);
    upload_state state = ending->state;
    if (state == QUEUED) {
        TAILQ_REMOVE(&uploads->queue, ending, in_queue);
    }
    ending->state = ABANDONED;
    pthread_mutex_unlock(&uploads->lock);
    if (state != BUILDING) {
        free_upload(uploads, ending);
    }
}

static sl_status begin(sl_uploads *self, const char *name, uint64_t total_bytes, sl_upload **upload,
                       sl_error *error) {
    const sl_limits *limits = self->limits;
    SL_TRY(sl_name_check("world", name, limits, error));
    if (total_bytes == 0) {
        return SL_FAIL(error, SL_INVALID, "an upload needs total_bytes");
    }
    if (total_bytes > limits->upload_bytes) {
        return SL_FAIL(error, SL_LIMIT,
                       "a scene of %" PRIu64 " bytes passes the limit on upload size, %zu bytes",
                       total_bytes, limits->upload_bytes);
    }
    size_t name_bytes = strlen(name) + 1;
    sl_upload *begun = calloc(1, sizeof *begun + name_bytes);
    if (!begun) {
        return SL_FAIL_MEMORY(error);
    }
    memcpy(begun->name, name, name_bytes);
    begun->total_bytes = total_bytes;
    *upload = begun;
    if (atomic_fetch_add(&self->count, 1) >= limits->uploads) {
        return SL_FAIL(error, SL_LIMIT, "the daemon is at its limit on uploads, %zu",
                       limits->uploads);
    }
    return SL_OK;
}

static sl_status take_slice(sl_uploads *self, sl_upload **upload, const char *name,
                            const sl_upload_slice *slice, sl_error *error) {
    if (slice->offset == 0) {
        sl_uploads_end(self, upload);
        SL_TRY(begin(self, name, slice->total_bytes, upload, error));
    }
    sl_upload *current = *upload;
    if (!current || strcmp(current->name, name) != 0 ||
        current->total_bytes != slice->total_bytes) {
        return SL_FAIL(error, SL_INVALID,
                       "the slice belongs to no upload of this connection; begin at offset 0");
    }
    size_t received = sl_buffer_size(&current->bytes);
    if (slice->offset != received || slice->slice_count > current->total_bytes - received) {
        return SL_FAIL(error, SL_INVALID,
                       "a slice of %zu bytes at offset %" PRIu64
                       " does not follow the %zu received of %" PRIu64,
                       slice->slice_count, slice->offset, received, current->total_bytes);
    }
    return sl_buffer_append(&current->bytes, slice->slice, slice->slice_count)
               ? SL_OK
               : SL_FAIL_MEMORY(error);
}

static void enqueue(sl_uploads *self, sl_upload *upload, sl_waker waker) {
    upload->waker = waker;
    pthread_mutex_lock(&self->lock);
    upload->state = QUEUED;
    TAILQ_INSERT_TAIL(&self->queue, upload, in_queue);
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

sl_status sl_uploads_receive(sl_uploads *uploads, sl_upload **upload, const char *name,
                             const sl_upload_slice *slice, sl_waker waker,
                             sl_upload_progress *progress, sl_error *error) {
    upload_state state = *upload ? state_of(uploads, *upload) : RECEIVING;
    *progress = (sl_upload_progress){.building = state == QUEUED || state == BUILDING};
    sl_status status = SL_OK;
    if (state == RECEIVING) {
        status = take_slice(uploads, upload, name, slice, error);
        if (status == SL_OK && sl_buffer_size(&(*upload)->bytes) == slice->total_bytes) {
            enqueue(uploads, *upload, waker);
            progress->building = true;
        }
    } else if (state == FINISHED) {
        const sl_error *failure = &(*upload)->failure;
        progress->hash = (*upload)->hash;
        status = progress->hash ? SL_OK : SL_FAIL(error, failure->status, "%s", failure->message);
    }
    if (status != SL_OK || state == FINISHED) {
        sl_uploads_end(uploads, upload);
    }
    return status;
}
