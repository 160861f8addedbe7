// Gives the wrappers CvMats and IplImages that began well formed, and had any fields overwritten.
// Each gets exactly the bytes that it claims, so that the address sanitizer sees every step
// outside.
#include "opencv/cvarr/array.h"
#include "opencv/cvarr/layout.h"

#include <opencv2/xaccel/xaccel_c.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

enum { MAX_SIDE = 12, MAX_BYTES = 1 << 14, UNTOUCHED = 0x5a };

static xa_context* context;
static char message[4096];

xa_context* xa_thread_context(void* cuda_stream, void* opencl_queue, const void* cuda_data)
{
    REQUIRE(!cuda_stream && !opencl_queue && !cuda_data);
    if (!context)
        context = xa_context_create(NULL);
    xa_context_set_threads(context, 1);
    return context;
}

xa_status xa_thread_report(const xa_context* context, xa_status status)
{
    xa_thread_explain("%s", xa_context_message(context));
    return status;
}

void xa_thread_explain(const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
}

typedef struct input {
    const uint8_t *next, *end;
} input;

static int32_t take(input* in, int32_t choices)
{
    return in->next < in->end ? *in->next++ % choices : 0;
}

static int32_t take_word(input* in)
{
    if (take(in, 2) == 0)
        return take(in, 64) - 8;
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 8 | (uint32_t)take(in, 256);
    return (int32_t)word;
}

typedef struct array {
    bool is_mat;
    xa_cv_mat mat;
    xa_ipl_image ipl;
    xa_ipl_roi roi;
    char* pixels;
    size_t size;
} array;

// By a CvMat's depth.
static const int32_t depth_bytes[8] = {1, 1, 2, 2, 4, 4, 8, 2};
static const uint32_t ipl_depths[7] = {8, 0x80000008, 16, 0x80000010, 0x80000020, 32, 64};

static CvArr* header_of(array* a)
{
    return a->is_mat ? (CvArr*)&a->mat : &a->ipl;
}

static void describe(array* a, input* in, int32_t width, int32_t height)
{
    const int32_t depth = take(in, 7), channels = 1 + take(in, 6) % 4, margin = take(in, 3);
    const int32_t pixel = depth_bytes[depth] * channels, padding = take(in, 4);
    a->is_mat = take(in, 2);
    a->mat = (xa_cv_mat){.type = XA_CV_MAT_SIGNATURE | (channels - 1) << 3 | depth,
                         .step = pixel * width + padding,
                         .rows = height,
                         .columns = width};
    a->roi = (xa_ipl_roi){take(in, channels + 1), margin, margin, width, height};
    a->ipl = (xa_ipl_image){.size = sizeof a->ipl,
                            .channels = channels,
                            .depth = ipl_depths[depth],
                            .width = width + margin,
                            .height = height + margin,
                            .roi = margin || a->roi.coi ? &a->roi : NULL,
                            .step = pixel * (width + margin) + padding};
    a->ipl.data_size = a->ipl.step * a->ipl.height;
}

// No reader can tell that a header has the other one's signature, so that damage is undone.
static void damage(array* a, input* in)
{
    void* const fields[] = {&a->mat.type,   &a->mat.step,     &a->mat.rows,   &a->mat.columns,
                            &a->ipl.size,   &a->ipl.channels, &a->ipl.depth,  &a->ipl.is_planar,
                            &a->ipl.origin, &a->ipl.width,    &a->ipl.height, &a->ipl.data_size,
                            &a->ipl.step,   &a->ipl.mask_roi, &a->ipl.tiles,  &a->roi.coi,
                            &a->roi.x,      &a->roi.y,        &a->roi.width,  &a->roi.height};
    while (take(in, 4) == 1) {
        const int32_t word = take_word(in);
        memcpy(fields[take(in, sizeof fields / sizeof *fields)], &word, sizeof word);
    }
    if (a->mat.type == sizeof a->ipl)
        a->mat.type = 0;
    if ((a->ipl.size & 0xffff0000) == XA_CV_MAT_SIGNATURE)
        a->ipl.size = 0;
}

// What OpenCV's definitions say that the header spans, worked out apart from the reader.
static double claimed_bytes(const array* a)
{
    if (a->is_mat)
        return (a->mat.rows - 1.0) * a->mat.step +
               1.0 * a->mat.columns * ((a->mat.type >> 3 & 511) + 1) * depth_bytes[a->mat.type & 7];
    return (a->ipl.height - 1.0) * a->ipl.step +
           1.0 * a->ipl.width * a->ipl.channels * (a->ipl.depth & 255) / 8;
}

// Returns false for a well-formed header of more pixels than are worth allocating.
static bool make(array* a, input* in, int32_t width, int32_t height)
{
    describe(a, in, width, height);
    damage(a, in);
    const double claimed = claimed_bytes(a);
    const bool fits = claimed >= 1 && claimed <= MAX_BYTES;
    a->size = fits ? (size_t)claimed : 1;
    a->mat.data = a->ipl.data = a->pixels = malloc(a->size);
    memset(a->pixels, UNTOUCHED, a->size);
    xa_cvarr read;
    if (fits || xa_read_cvarr("array", header_of(a), &read) != XA_OK)
        return true;
    REQUIRE(claimed > MAX_BYTES);
    return false;
}

static xa_status call(int32_t which, const CvArr* image, const CvArr* other, CvArr* output)
{
    xa_minmax_result results[4];
    // clang-format off
    switch (which) {
    case 0: return xaConnectedComponents(image, output, 8, NULL);
    case 1: return xaDistance(image, NULL, output, NULL);
    case 2: return xaDistTransform(image, output, 1, 3, NULL, NULL, 0);
    case 3: return xaMinmax(image, other, NULL, results);
    case 4: return xaMinMaxLoc(image, NULL, NULL, NULL, NULL, other);
    case 5: return xaSuperpixels(image, other, NULL, NULL, output, NULL, NULL);
    case 6: return xaSuperpixelsContours(image, 1, 1, output);
    default: return xaStereo(image, other, NULL, output, NULL);
    }
    // clang-format on
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
    input in = {data, data + size};
    const int32_t which = take(&in, 8), width = 1 + take(&in, MAX_SIDE),
                  height = 1 + take(&in, MAX_SIDE);
    array arrays[3];
    bool usable = true;
    for (int i = 0; i < 3; i++)
        usable &= make(&arrays[i], &in, width, height);
    array* output = &arrays[take(&in, 8) == 1 ? 0 : 2]; // the first overlaps, and must be refused

    message[0] = '\0';
    const xa_status status =
        usable ? call(which, header_of(&arrays[0]), header_of(&arrays[1]), header_of(output))
               : XA_OK;
    REQUIRE(status == XA_OK || message[0]);
    for (int i = 0; i < 3; i++) {
        const bool may_change = i == 2 && (status == XA_OK || status == XA_ERROR_DATA);
        REQUIRE(may_change ||
                (arrays[i].pixels[0] == UNTOUCHED &&
                 memcmp(arrays[i].pixels, arrays[i].pixels + 1, arrays[i].size - 1) == 0));
        free(arrays[i].pixels);
    }
    return 0;
}
