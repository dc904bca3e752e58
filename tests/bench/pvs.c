#include "bench/pvs.h"

#include "bench/measure.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    PLANES_LUMP = 2,
    NODES_LUMP = 3,
    LEAVES_LUMP = 4,
    TABLE_LUMP = 16,
    LUMP_COUNT = 17,
    MAX_LINKS = 64, /* Of one body. The rest are dropped. */
    MAX_DEPTH = 1024,
};

/* These four are as in the file. */
typedef struct bsp_header {
    char magic[4];
    int32_t version;
    struct {
        uint32_t offset, bytes;
    } lumps[LUMP_COUNT];
} bsp_header;

typedef struct bsp_node {
    int32_t plane;
    int32_t front, back; /* A node, or the complement of a leaf. */
    int32_t bounds[6];
} bsp_node;

typedef struct bsp_leaf {
    int32_t cluster; /* Negative in a wall. */
    int32_t unused[11];
} bsp_leaf;

typedef struct bsp_table {
    uint32_t row_count, row_bytes;
    uint8_t bits[];
} bsp_table;

struct pvs {
    const runners *bodies;
    float (*planes)[4];
    bsp_node *nodes;
    bsp_leaf *leaves;
    bsp_table *rows;
    int32_t *links; /* The clusters of each body in turn. */
    uint32_t *first_links;
};

static void *read_lump(FILE *file, const bsp_header *header, size_t index) {
    size_t bytes = header->lumps[index].bytes;
    void *lump = allocate(bytes, 1);
    if (fseek(file, header->lumps[index].offset, SEEK_SET) != 0 ||
        fread(lump, 1, bytes, file) != bytes) {
        quit("cannot read lump %zu of a map", index);
    }
    return lump;
}

pvs *pvs_load(const level *map, const runners *bodies) {
    FILE *file = fopen(map->path, "rb");
    if (!file) {
        quit("cannot open %s", map->path);
    }
    bsp_header header;
    pvs *table = NULL;
    if (fread(&header, sizeof header, 1, file) == 1 && memcmp(header.magic, "IBSP", 4) == 0 &&
        header.lumps[TABLE_LUMP].bytes > sizeof(bsp_table)) {
        table = allocate(1, sizeof *table);
        *table = (pvs){.bodies = bodies,
                       .planes = read_lump(file, &header, PLANES_LUMP),
                       .nodes = read_lump(file, &header, NODES_LUMP),
                       .leaves = read_lump(file, &header, LEAVES_LUMP),
                       .rows = read_lump(file, &header, TABLE_LUMP),
                       .links = allocate(bodies->count, sizeof(int32_t[MAX_LINKS])),
                       .first_links = allocate(bodies->count + 1, sizeof(uint32_t))};
    }
    fclose(file);
    return table;
}

void pvs_free(pvs *table) {
    if (table) {
        free(table->planes);
        free(table->nodes);
        free(table->leaves);
        free(table->rows);
        free(table->links);
        free(table->first_links);
        free(table);
    }
}

static float height_over(const float plane[4], const float point[3]) {
    return plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] - plane[3];
}

static int32_t cluster_at(const pvs *table, const float point[3]) {
    int32_t index = 0;
    while (index >= 0) {
        const bsp_node *node = &table->nodes[index];
        index = height_over(table->planes[node->plane], point) < 0 ? node->back : node->front;
    }
    return table->leaves[~index].cluster;
}

/* Writes the clusters that the box touches, and returns their number. */
static uint32_t link_box(const pvs *table, const float center[3], const float half[3],
                         int32_t *clusters) {
    int32_t waiting[MAX_DEPTH];
    waiting[0] = 0;
    uint32_t count = 0;
    for (size_t depth = 1; depth > 0 && count < MAX_LINKS;) {
        int32_t index = waiting[--depth];
        while (index >= 0) {
            const bsp_node *node = &table->nodes[index];
            const float *plane = table->planes[node->plane];
            float height = height_over(plane, center);
            float radius =
                fabsf(plane[0]) * half[0] + fabsf(plane[1]) * half[1] + fabsf(plane[2]) * half[2];
            if (fabsf(height) < radius && depth < MAX_DEPTH) {
                waiting[depth++] = node->back;
            }
            index = height > -radius ? node->front : node->back;
        }
        clusters[count] = table->leaves[~index].cluster;
        count += clusters[count] >= 0;
    }
    return count;
}

static void link_bodies(pvs *table, const float *feet) {
    const sl_box *body = &table->bodies->body;
    for (size_t i = 0; i < table->bodies->count; i++) {
        float center[3], half[3];
        for (size_t axis = 0; axis < 3; axis++) {
            half[axis] = (body->max[axis] - body->min[axis]) / 2;
            center[axis] = feet[3 * i + axis] + body->min[axis] + half[axis];
        }
        uint32_t first = table->first_links[i];
        table->first_links[i + 1] = first + link_box(table, center, half, &table->links[first]);
    }
}

static size_t count_sent(const pvs *table, const uint8_t *row) {
    size_t sent = 0;
    for (size_t i = 0; i < table->bodies->count; i++) {
        for (uint32_t link = table->first_links[i]; link < table->first_links[i + 1]; link++) {
            uint32_t cluster = (uint32_t)table->links[link];
            if (row[cluster / 8] & 1U << cluster % 8) {
                sent++;
                break;
            }
        }
    }
    return sent;
}

size_t pvs_tick(pvs *table, size_t tick, size_t viewer_count) {
    const runners *bodies = table->bodies;
    link_bodies(table, runners_at(bodies, bodies->feet, tick));
    const float *eyes = runners_at(bodies, bodies->eyes, tick);
    size_t sent = 0;
    for (size_t i = 0; i < viewer_count; i++) {
        int32_t cluster = cluster_at(table, &eyes[3 * i]);
        if (cluster >= 0) {
            sent += count_sent(table, &table->rows->bits[(size_t)cluster * table->rows->row_bytes]);
        }
    }
    return sent;
}
