/* Assimp opens files through us, so that a .gltf's buffers obey the same limits and are reported.
 */
#include "import.h"

#include "common/input.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    MAX_FILE_MEBIBYTES = 2048
};

typedef struct open_file {
    struct aiFile calls; /* First, so that it leads back here. */
    FILE *stream;
    uint64_t size;
    off_t start; /* After any byte-order mark, which Assimp refuses in some formats. */
    const sl_draft *draft;
    char path[];
} open_file;

static open_file *file_of(struct aiFile *calls) {
    return (open_file *)calls;
}

static size_t tell(struct aiFile *calls) {
    return (size_t)(ftello(file_of(calls)->stream) - file_of(calls)->start);
}

static size_t size_of(struct aiFile *calls) {
    return (size_t)file_of(calls)->size;
}

static size_t read_items(struct aiFile *calls, char *items, size_t item_bytes, size_t count) {
    const open_file *file = file_of(calls);
    size_t done = fread(items, item_bytes, count, file->stream);
    sl_input_progress(&file->draft->options, file->path, tell(calls), file->size);
    return done;
}

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    off_t start = whence == SEEK_SET ? file_of(calls)->start : 0;
    return fseeko(file_of(calls)->stream, start + (off_t)offset, whence) == 0 ? aiReturn_SUCCESS
                                                                              : aiReturn_FAILURE;
}

/* A glTF file names its buffers by URI, as in "my%20level.bin", and Assimp leaves that undecoded.
 */
static void decode_escapes(char *path) {
    char *out = path;
    for (; *path; path++) {
        if (*path == '%' && isxdigit((unsigned char)path[1]) && isxdigit((unsigned char)path[2])) {
            *out++ = (char)strtol((const char[]){path[1], path[2], 0}, NULL, 16);
            path += 2;
        } else {
            *out++ = *path;
        }
    }
    *out = 0;
}

/* Assimp tries several spellings of a path, so a failure here is for it to report. */
static struct aiFile *open_path(struct aiFileIO *system, const char *path, const char *mode) {
    (void)mode;
    const sl_draft *draft = (const sl_draft *)(void *)system->UserData;
    open_file *file = malloc(sizeof *file + strlen(path) + 1);
    if (!file) {
        return NULL;
    }
    *file = (open_file){.calls = {.ReadProc = read_items,
                                  .TellProc = tell,
                                  .FileSizeProc = size_of,
                                  .SeekProc = seek},
                        .draft = draft};
    memcpy(file->path, path, strlen(path) + 1);
    size_t folder_length = (size_t)sl_path_folder_length(draft->path);
    if (access(path, F_OK) != 0 && strncmp(path, draft->path, folder_length) == 0) {
        decode_escapes(file->path + folder_length);
    }
    file->stream = sl_input_open(&draft->options, &(sl_error){0}, file->path, path,
                                 MAX_FILE_MEBIBYTES, &file->size);
    if (!file->stream) {
        free(file);
        return NULL;
    }
    char head[4] = "";
    if (strcmp(path, draft->path) == 0 && fread(head, 3, 1, file->stream) == 1) {
        file->start = (off_t)sl_text_mark_length(head);
        file->size -= (uint64_t)file->start;
    }
    seek(&file->calls, 0, aiOrigin_SET);
    return &file->calls;
}

static void close_file(struct aiFileIO *system, struct aiFile *calls) {
    (void)system;
    fclose(file_of(calls)->stream);
    free(calls);
}

const struct aiScene *sl_assimp_import(sl_draft *draft) {
    /* Assimp keeps its last error in a global. */
    static pthread_mutex_t importing = PTHREAD_MUTEX_INITIALIZER;

    uint64_t size = 0;
    FILE *file = sl_input_open(&draft->options, &draft->error, draft->path, draft->scene.source,
                               MAX_FILE_MEBIBYTES, &size);
    if (!file) {
        return NULL;
    }
    if (strcasecmp(strrchr(draft->path, '.'), ".ply") == 0) {
        sl_ply_check_length(draft, file);
    }
    fclose(file);
    if (!sl_ok(&draft->error)) {
        return NULL;
    }
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_TEXTURES, 0);
    struct aiFileIO system = {open_path, close_file, (aiUserData)draft};

    pthread_mutex_lock(&importing);
    const struct aiScene *scene = aiImportFileExWithProperties(draft->path, 0, &system, settings);
    if (!scene) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source, "cannot be read: %s",
                  aiGetErrorString());
    }
    pthread_mutex_unlock(&importing);
    aiReleasePropertyStore(settings);
    return scene;
}
