#include "height_map.h"

#include "common/input.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>

typedef struct png_reader {
    sl_error *error;
    const char *source;
    sl_samples samples;
    png_bytep pixels;
} png_reader;

static void fail(png_structp png, png_const_charp message) {
    const png_reader *reader = png_get_error_ptr(png);
    sl_allocated(reader->error, errno != ENOMEM);
    sl_report(reader->error, SL_INVALID, reader->source, "is damaged or no PNG: %s", message);
    png_longjmp(png, 1);
}

/* Warnings concern colour profiles and the like. */
static void ignore(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

/* Image editors often save grey as equal red, green and blue. */
static void convert(png_reader *reader, size_t channels, size_t channel_bytes) {
    sl_samples *samples = &reader->samples;
    const png_byte *byte = reader->pixels;
    for (size_t i = 0; i < samples->columns * samples->rows; i++) {
        int32_t pixel[4] = {0};
        for (size_t j = 0; j < channels; j++, byte += channel_bytes) {
            pixel[j] = channel_bytes == 2 ? byte[0] << 8 | byte[1] : byte[0];
        }
        bool transparent = channels % 2 == 0 && pixel[channels > 2 ? 3 : 1] == 0;
        if (!transparent && channels > 2 && (pixel[0] != pixel[1] || pixel[0] != pixel[2])) {
            sl_report(reader->error, SL_INVALID, reader->source,
                      "is coloured at column %zu, row %zu; it must be grey", i % samples->columns,
                      i / samples->columns);
            return;
        }
        samples->values[i] = (uint16_t)pixel[0];
        if (transparent) {
            sl_samples_mark_hole(reader->error, samples, i);
        }
    }
}

static void decode(png_reader *reader, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png))) {
        return;
    }
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    size_t rows = png_get_image_height(png, info);
    reader->samples = sl_samples_create(reader->error, reader->source,
                                        png_get_image_width(png, info), rows, SL_UINT16);
    if (!reader->samples.values) {
        return;
    }
    png_set_expand(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_bytes = png_get_rowbytes(png, info);
    reader->pixels = calloc(rows, row_bytes);
    if (sl_allocated(reader->error, reader->pixels != NULL)) {
        for (size_t i = 0; i < (size_t)passes * rows; i++) {
            png_read_row(png, reader->pixels + i % rows * row_bytes, NULL);
        }
        convert(reader, png_get_channels(png, info), png_get_bit_depth(png, info) / 8U);
    }
}

sl_samples sl_png_load(sl_draft *draft, const char *path, const char *source) {
    png_reader reader = {.error = &draft->error, .source = source};
    uint64_t size = 0;
    FILE *file = sl_input_open(&draft->options, &draft->error, path, source,
                               SL_MAX_HEIGHT_MAP_MEBIBYTES, &size);
    if (file) {
        errno = 0;
        png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, fail, ignore);
        png_infop info = png_create_info_struct(png);
        if (sl_allocated(&draft->error, info != NULL)) {
            png_init_io(png, file);
            decode(&reader, png, info);
        }
        png_destroy_read_struct(&png, &info, NULL);
        free(reader.pixels);
        fclose(file);
        sl_input_progress(&draft->options, path, size, size);
    }
    return reader.samples;
}
