/* Volumes for a scene builder's scene. */
#ifndef TEST_VOLUMES_H
#define TEST_VOLUMES_H

#include "oracle/volumes.h"
#include "support/random.h"
#include "support/scene_builder.h"

/* The pointers are good until the next volume is added. */

sl_volume *builder_volume(scene_builder *builder, sl_volume_kind kind, const float *vertices,
                          size_t triangle_count);

/* Twelve triangles for each piece, in order, that face outward. */
sl_volume *builder_pieces(scene_builder *builder, sl_volume_kind kind, const oracle_piece *pieces,
                          size_t count);

sl_volume *builder_box_volume(scene_builder *builder, sl_volume_kind kind, sl_box box);

oracle_piece piece_of_box(sl_box box);

/* Turned at random, with its centre within `spread` of the origin along each axis. */
oracle_piece random_piece(rng *random, double spread);

#endif
