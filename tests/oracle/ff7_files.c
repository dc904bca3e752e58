/* Made-up FF7 maps and fields, and their files. */
#include "oracle/ff7.h"

#include <string.h>

static void *zeroed(size_t bytes) {
    void *block = calloc(bytes + 1, 1);
    if (!block) {
        abort();
    }
    return block;
}

ff7_map *ff7_map_create(int blocks) {
    ff7_map *map = zeroed(sizeof *map + 16 * (size_t)blocks * sizeof(ff7_mesh));
    map->blocks = blocks;
    return map;
}

void ff7_mesh_add(ff7_mesh *mesh, const int16_t corners[9], uint16_t terrain) {
    ff7_record record = {.terrain = terrain};
    for (size_t i = 0; i < 3; i++) {
        int index = 0;
        while (index < mesh->vertex_count &&
               memcmp(mesh->vertices[index], &corners[3 * i], 3 * sizeof *corners) != 0) {
            index++;
        }
        if (index == FF7_MESH_VERTICES || mesh->triangle_count == FF7_MESH_TRIANGLES) {
            abort();
        }
        memcpy(mesh->vertices[index], &corners[3 * i], 3 * sizeof *corners);
        mesh->vertex_count += index == mesh->vertex_count;
        record.corners[i] = (uint8_t)index;
    }
    mesh->triangles[mesh->triangle_count++] = record;
}

static void add_corners(ff7_mesh *mesh, const int16_t *a, const int16_t *b, const int16_t *c,
                        uint16_t terrain) {
    const int16_t corners[9] = {a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]};
    ff7_mesh_add(mesh, corners, terrain);
}

static int16_t grid_place(rng *random, int index) {
    return (int16_t)(1024 * index + (index % 8 ? (int)rng_below(random, 500) - 250 : 0));
}

void ff7_mesh_fill(ff7_mesh *mesh, rng *random, const uint16_t *terrains, size_t terrain_count) {
    int16_t grid[9][9][3];
    for (int i = 0; i < 81; i++) {
        int16_t *vertex = grid[i / 9][i % 9];
        vertex[0] = grid_place(random, i % 9);
        vertex[1] = (int16_t)((int)rng_below(random, 900) - 300);
        vertex[2] = grid_place(random, i / 9);
    }
    for (int i = 0; i < 64; i++) {
        int16_t(*low)[3] = &grid[i / 8][i % 8];
        int16_t(*high)[3] = &grid[i / 8 + 1][i % 8];
        add_corners(mesh, low[0], low[1], high[0], terrains[rng_below(random, terrain_count)]);
        add_corners(mesh, high[1], high[0], low[1], terrains[rng_below(random, terrain_count)]);
    }
    for (int i = 0; i < 12; i++) {
        uint32_t row = rng_below(random, 8);
        uint32_t column = rng_below(random, 8);
        const int16_t *corner = grid[row][column];
        const int16_t lifted[3] = {corner[0], (int16_t)(corner[1] + 700), corner[2]};
        /* One is upright, and so a line from above. */
        add_corners(mesh, lifted, grid[row][column + 1], i == 0 ? corner : grid[row + 1][column],
                    terrains[rng_below(random, terrain_count)]);
    }
}

static void put(ff7_bytes *out, uint32_t value, int bytes) {
    for (int i = 0; i < bytes; i++) {
        out->data[out->size++] = (uint8_t)(value >> 8 * i);
    }
}

/* How many bytes at `at` repeat those `back` before. Zeros come before the start. */
static size_t repeats(ff7_bytes plain, size_t at, size_t back) {
    size_t length = 0;
    while (length < 18 && at + length < plain.size &&
           plain.data[at + length] == (at + length < back ? 0 : plain.data[at + length - back])) {
        length++;
    }
    return length;
}

ff7_bytes ff7_pack(ff7_bytes plain) {
    static const size_t distances[] = {1, 8, 12, 24, 4095};
    ff7_bytes out = {zeroed(2 * plain.size + 8), 4};
    size_t flags = 0;
    for (size_t at = 0, item = 0; at < plain.size; item++) {
        flags = item % 8 == 0 ? out.size++ : flags;
        size_t back = 1;
        for (size_t i = 1; i < sizeof distances / sizeof *distances; i++) {
            back =
                repeats(plain, at, distances[i]) > repeats(plain, at, back) ? distances[i] : back;
        }
        size_t length = repeats(plain, at, back);
        if (length < 3) {
            out.data[flags] |= (uint8_t)(1 << item % 8);
            put(&out, plain.data[at++], 1);
        } else {
            size_t place = (at + 0xFEE + 4096 - back) % 4096;
            put(&out, (uint32_t)(place % 256 + (place / 256 * 16 + length - 3) * 256), 2);
            at += length;
        }
    }
    put(&(ff7_bytes){out.data, 0}, (uint32_t)out.size - 4, 4);
    return out;
}

static ff7_bytes pack_mesh(const ff7_mesh *mesh) {
    ff7_bytes plain = {zeroed(4 + 12 * FF7_MESH_TRIANGLES + 16 * FF7_MESH_VERTICES), 0};
    put(&plain, (uint32_t)mesh->triangle_count, 2);
    put(&plain, (uint32_t)mesh->vertex_count, 2);
    for (int i = 0; i < mesh->triangle_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            put(&plain, mesh->triangles[i].corners[corner], 1);
        }
        put(&plain, mesh->triangles[i].terrain, 1);
        plain.size += 7;
        put(&plain, mesh->triangles[i].terrain >> 8U, 1);
    }
    for (int i = 0; i < 4 * mesh->vertex_count; i++) {
        put(&plain, (uint16_t)mesh->vertices[i / 4][i % 4], 2);
    }
    plain.size += 8 * (size_t)mesh->vertex_count;
    ff7_bytes packed = ff7_pack(plain);
    free(plain.data);
    return packed;
}

ff7_bytes ff7_map_file(const ff7_map *map) {
    size_t size = (size_t)map->blocks * FF7_BLOCK_BYTES;
    ff7_bytes file = {zeroed(size), size};
    for (size_t block = 0; block < (size_t)map->blocks; block++) {
        ff7_bytes table = {file.data + block * FF7_BLOCK_BYTES, 0};
        size_t offset = 64;
        for (size_t i = 0; i < 16; i++) {
            ff7_bytes packed = pack_mesh(&map->meshes[16 * block + i]);
            if (offset + packed.size > FF7_BLOCK_BYTES) {
                abort();
            }
            put(&table, (uint32_t)offset, 4);
            memcpy(table.data + offset, packed.data, packed.size);
            offset += (packed.size + 3) / 4 * 4;
            free(packed.data);
        }
    }
    return file;
}

static void put_walkmesh(ff7_bytes *out, const ff7_field_triangle *triangles, int count) {
    put(out, (uint32_t)count, 4);
    for (int i = 0; i < 3 * count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            put(out, (uint16_t)triangles[i / 3].corners[i % 3][axis], 2);
        }
        put(out, (uint16_t)triangles[i / 3].corners[0][2], 2);
    }
    for (int i = 0; i < 3 * count; i++) {
        put(out, (uint16_t)triangles[i / 3].links[i % 3], 2);
    }
}

ff7_bytes ff7_field_content(const ff7_field_triangle *triangles, int count, bool playstation) {
    ff7_bytes out = {zeroed(30 * (size_t)count + 256), playstation ? 28 : 42};
    ff7_bytes header = {out.data, 0};
    if (!playstation) {
        put(&header, 0, 2);
        put(&header, 9, 4);
    }
    for (int section = 0; section < (playstation ? 7 : 9); section++) {
        bool is_walkmesh = section == (playstation ? 1 : 4);
        put(&header, (uint32_t)out.size + (playstation ? 0x80115000U - 28 : 0), 4);
        if (!playstation) {
            put(&out, is_walkmesh ? 4 + 30 * (uint32_t)count : 4, 4);
        }
        if (is_walkmesh) {
            put_walkmesh(&out, triangles, count);
        } else {
            put(&out, 0xA5A5A5A5, 4);
        }
        out.size += playstation ? out.size % 4 : 0;
    }
    for (const char *end = playstation ? "" : "FINAL FANTASY7"; *end; end++) {
        put(&out, (uint8_t)*end, 1);
    }
    return out;
}
