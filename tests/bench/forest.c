/* 200,000 placements of 20 trees on the landscape, against Embree with instances. */
#include "bench/daemon.h"
#include "bench/outdoors.h"
#include "bench/rows.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MODELS = 20,
    PLACEMENTS = 200000,
    SIGHT_REACH = 100,
    OVER_THE_TREES = 30,
    /* A tree is a trunk and some clumps of leaves. Each has 200 triangles. */
    PARTS = 10,
    SEGMENTS = 10,
    RINGS = 11,
    PART_VERTICES = SEGMENTS * RINGS,
    PART_TRIANGLES = 2 * SEGMENTS * (RINGS - 1),
    PATH_BYTES = 64,
};

typedef struct spot {
    float position[3], yaw_degrees, scale;
} spot;

typedef struct forest {
    outdoors *run;
    sl_scene scene; /* The landscape, and then the trees, model by model. */
    spot *spots;    /* By object. */
    char folder[PATH_BYTES];
    double resident_mib, peak_mib;
} forest;

static void *take(forest *self, size_t count, size_t item_bytes) {
    void *items = sl_pool_allocate(&self->run->pool, count, item_bytes);
    if (!items) {
        quit("out of memory");
    }
    return items;
}

static void shape_part(float (*vertices)[3], bool is_trunk, double height, rng *random) {
    double turn = 4 * acos(0);
    double heading = rng_between(random, 0, turn);
    double aside = is_trunk ? 0 : rng_between(random, 0, 2);
    double size = rng_between(random, 1, 1.8);
    double middle = rng_between(random, 6, height);
    for (int i = 0; i < PART_VERTICES; i++) {
        int ring = i / SEGMENTS;
        double share = (double)ring / (RINGS - 1);
        double radius = (is_trunk ? 0.35 * (1 - share) : size * sin(turn / 2 * share)) + 0.01;
        radius *= rng_between(random, 0.9, 1.1);
        vertices[i][0] = (float)(aside * cos(heading) + radius * cos(turn * i / SEGMENTS));
        vertices[i][1] = (float)(aside * sin(heading) + radius * sin(turn * i / SEGMENTS));
        vertices[i][2] =
            (float)(is_trunk ? (height + 1) * share - 1 : middle - size * cos(turn / 2 * share));
    }
}

static sl_mesh make_tree(forest *self, rng *random) {
    float(*vertices)[3] = take(self, PARTS * PART_VERTICES, sizeof *vertices);
    uint32_t(*cells)[6] = take(self, PARTS * PART_TRIANGLES / 2, sizeof *cells);
    double height = rng_between(random, 9, 15);
    for (uint32_t part = 0; part < PARTS; part++) {
        shape_part(vertices + part * PART_VERTICES, part == 0, height, random);
        for (uint32_t i = 0; i < PART_TRIANGLES / 2; i++) {
            uint32_t a = part * PART_VERTICES + i;
            uint32_t b = (i + 1) % SEGMENTS == 0 ? a + 1 - SEGMENTS : a + 1;
            memcpy(cells[part * PART_TRIANGLES / 2 + i],
                   (uint32_t[]){a, b, b + SEGMENTS, a, b + SEGMENTS, a + SEGMENTS}, sizeof *cells);
        }
    }
    return (sl_mesh){*vertices, PARTS * PART_VERTICES, *cells, PARTS * PART_TRIANGLES, false};
}

static const double *placement_of(forest *self, const spot *at) {
    double c = at->scale * cos(at->yaw_degrees * acos(0) / 90);
    double s = at->scale * sin(at->yaw_degrees * acos(0) / 90);
    const float *p = at->position;
    const double rows[12] = {c, -s, 0, p[0], s, c, 0, p[1], 0, 0, at->scale, p[2]};
    return memcpy(take(self, 1, sizeof rows), rows, sizeof rows);
}

static forest plant(size_t side, size_t count) {
    forest self = {.run = outdoors_create(side, SIGHT_REACH)};
    sl_object *objects = take(&self, count + 1, sizeof *objects);
    self.spots = take(&self, count + 1, sizeof *self.spots);
    self.scene = (sl_scene){.objects = objects, .object_count = count + 1};
    objects[0] = (sl_object){.flags = SL_OBJECT_SOLID, .height_field = self.run->field};
    rng random = {2};
    sl_mesh tree = {0};
    for (size_t i = 1; i <= count; i++) {
        spot *at = &self.spots[i];
        landscape_point(self.run->field, &random, NULL, 0, at->position);
        at->position[2] = landscape_height(self.run->field, at->position[0], at->position[1]);
        at->yaw_degrees = rng_between(&random, 0, 360);
        at->scale = rng_between(&random, 0.8, 1.3);
        tree = (i - 1) % (count / MODELS) == 0 ? make_tree(&self, &random) : tree;
        objects[i] = (sl_object){
            .placement = placement_of(&self, at), .flags = SL_OBJECT_SOLID, .mesh = tree};
    }
    return self;
}

static embree *make_peer(const forest *self) {
    return embree_with_instances(&self->scene, sl_scratch_vector_path(self->run->scratch));
}

static figures bench(ray_kind kind, float lift) {
    forest self = plant(OUTDOOR_SIDE, PLACEMENTS);
    outdoors_build(self.run, &self.scene);
    self.run->lift = lift;
    figures found = outdoors_compare(self.run, kind, make_peer(&self));
    outdoors_free(self.run);
    return found;
}

figures row_forest(level *map) {
    (void)map;
    return bench(ANY_LINES, 0);
}

figures row_forest_hit(level *map) {
    (void)map;
    return bench(NEAREST_HITS, 0);
}

figures row_forest_ground(level *map) {
    (void)map;
    return bench(FLOORS, 0);
}

figures row_forest_canopy(level *map) {
    (void)map;
    return bench(FLOORS, OVER_THE_TREES);
}

/* The same forest as files, for a real daemon. */

typedef struct file_path {
    char text[2 * PATH_BYTES];
} file_path;

static file_path path_of(const forest *self, size_t number, const char *extension) {
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%zu.%s", self->folder, number, extension);
    return path;
}

static FILE *create_file(const forest *self, size_t number, const char *extension) {
    FILE *file = fopen(path_of(self, number, extension).text, "w");
    if (!file) {
        quit("cannot write in %s", self->folder);
    }
    return file;
}

static void write_model(const forest *self, size_t model) {
    size_t each = (self->scene.object_count - 1) / MODELS;
    const sl_mesh *mesh = &self->scene.objects[1 + model * each].mesh;
    FILE *file = create_file(self, model, "obj");
    for (const float *v = mesh->vertices; v < mesh->vertices + 3 * mesh->vertex_count; v += 3) {
        fprintf(file, "v %.9g %.9g %.9g\n", v[0], v[1], v[2]);
    }
    for (const uint32_t *f = mesh->indices; f < mesh->indices + 3 * mesh->triangle_count; f += 3) {
        fprintf(file, "f %u %u %u\n", f[0] + 1, f[1] + 1, f[2] + 1);
    }
    fclose(file);
    file = create_file(self, model, "csv");
    fputs("x,y,z,yaw_degrees,scale\n", file);
    for (size_t i = 1; i <= each; i++) {
        const spot *at = &self->spots[model * each + i];
        fprintf(file, "%.3f,%.3f,%.3f,%.2f,%.3f\n", at->position[0], at->position[1],
                at->position[2], at->yaw_degrees, at->scale);
    }
    fclose(file);
}

static void write_files(forest *self) {
    const sl_height_field *field = self->run->field;
    strcpy(self->folder, "/tmp/sightline-forest-XXXXXX");
    if (!mkdtemp(self->folder)) {
        quit("cannot make %s", self->folder);
    }
    FILE *file = create_file(self, 0, "r16");
    fwrite(field->samples, sizeof *field->samples, field->columns * field->rows, file);
    fclose(file);
    file = create_file(self, 0, "json");
    fprintf(file,
            "{\"version\": 1, \"up\": \"z\", \"files\": [{\"path\": \"0.r16\", \"height_map\": "
            "{\"spacing\": 1, \"scale\": %.17g, \"byte_order\": \"little\"}}",
            field->scale);
    for (size_t model = 0; model < MODELS; model++) {
        fprintf(file, ", {\"path\": \"%zu.obj\", \"placements\": \"%zu.csv\"}", model, model);
        write_model(self, model);
    }
    fputs("]}\n", file);
    fclose(file);
}

static void remove_files(const forest *self) {
    static const char *const extensions[] = {"obj", "csv", "r16", "json"};
    for (size_t i = 0; i < 4 * MODELS; i++) {
        unlink(path_of(self, i / 4, extensions[i % 4]).text);
    }
    rmdir(self->folder);
}

static void read_memory(forest *self, const bench_daemon *daemon) {
    char line[128];
    snprintf(line, sizeof line, "/proc/%d/status", (int)daemon->id);
    FILE *status = fopen(line, "r");
    while (status && fgets(line, sizeof line, status)) {
        double mebibytes = strtod(line + strcspn(line, ":") + 1, NULL) / 1024;
        self->resident_mib = strncmp(line, "VmRSS", 5) == 0 ? mebibytes : self->resident_mib;
        self->peak_mib = strncmp(line, "VmHWM", 5) == 0 ? mebibytes : self->peak_mib;
    }
    if (!status || fclose(status) != 0) {
        quit("cannot read the daemon's memory");
    }
}

/* Returns the time from the daemon's start to its first answer, which must find the last tree. */
static double serve(forest *self) {
    float point[3];
    memcpy(point, self->spots[self->scene.object_count - 1].position, sizeof point);
    point[2] += OVER_THE_TREES;
    point[0] += 0.1F;
    double start = now_ns();
    bench_daemon daemon = daemon_start(path_of(self, 0, "json").text, 1);
    sl_client *client = daemon_connect(&daemon);
    sl_batch *batch = batch_new();
    size_t index = sl_batch_add_ground(batch, &(sl_ground_query){point, 1, .ids = true});
    batch_call(client, batch);
    double time = now_ns() - start;
    sl_ground_result result;
    sl_error error;
    must(sl_batch_get_ground(batch, index, &result, &error), &error);
    if (result.objects[0] <= 0) {
        quit("the daemon's forest lacks a tree");
    }
    read_memory(self, &daemon);
    sl_batch_destroy(batch);
    sl_client_destroy(client);
    daemon_stop(&daemon);
    return time;
}

figures row_forest_start(level *map) {
    (void)map;
    forest self = plant(OUTDOOR_SIDE, PLACEMENTS);
    write_files(&self);
    double times[2][3];
    for (int round = 0; round < 3; round++) {
        times[0][round] = serve(&self);
        double start = now_ns();
        embree *peer = make_peer(&self);
        times[1][round] = now_ns() - start;
        embree_free(peer);
    }
    figures found = {percentile(times[0], 3, 0.5) / 1e6, percentile(times[1], 3, 0.5) / 1e6,
                     .unit = "ms"};
    snprintf(found.remark, sizeof found.remark,
             "ms; the daemon holds %.0f MiB, and %.0f at its peak", self.resident_mib,
             self.peak_mib);
    remove_files(&self);
    outdoors_free(self.run);
    return found;
}

/* Of the daemons and readers that have ended. It leaves out the system's time to supply memory. */
static double children_user_ms(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return 1e3 * (double)usage.ru_utime.tv_sec + 1e-3 * (double)usage.ru_utime.tv_usec;
}

figures row_forest_growth(level *map) {
    (void)map;
    static const size_t sides[] = {1297, OUTDOOR_SIDE, 12957}; /* Each has ten times the area. */
    fputs(
        "     trees start (ms)  user (ms)        MiB   peak MiB sight (ns)        hit     ground\n",
        stderr);
    for (size_t i = 0, count = PLACEMENTS / 10; i < sizeof sides / sizeof *sides;
         i++, count *= 10) {
        forest self = plant(sides[i], count);
        write_files(&self);
        double user_ms = children_user_ms();
        double start_ns = serve(&self);
        user_ms = children_user_ms() - user_ms;
        remove_files(&self);
        fprintf(stderr, "%10zu %10.0f %10.0f %10.0f %10.0f", count, start_ns / 1e6, user_ms,
                self.resident_mib, self.peak_mib);
        outdoors_build(self.run, &self.scene);
        outdoors_print_times(self.run);
        outdoors_free(self.run);
    }
    return (figures){0};
}
