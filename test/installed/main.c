// A user's C program: each operation of the core, on an input whose answer is known.
// With the argument `cuda` it runs on the GPU, or says why there is none.
#include <opencv2/xaccel/xa.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 64, SHIFT = 5 };

static xa_context* context;

#define CHECK(condition) check(condition, #condition)

static void check(bool holds, const char* condition)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n%s\n", condition, xa_context_message(context));
    exit(EXIT_FAILURE);
}

static xa_image view(void* pixels, xa_type type)
{
    return xa_packed_image(pixels, WIDTH, HEIGHT, type, 1, XA_MEMORY_HOST);
}

static void check_label(void)
{
    static uint8_t mask[HEIGHT][WIDTH] = {[1][1] = 1, [2][2] = 1, [40][70] = 1};
    static int32_t labels[HEIGHT][WIDTH];
    xa_count found;
    const xa_image image = view(mask, XA_U8);
    const xa_label_outputs outputs = {.labels = view(labels, XA_I32), .count = xa_on_host(&found)};
    CHECK(xa_label(context, &image, NULL, NULL, &outputs) == XA_OK);
    CHECK(found.count == 2 && labels[2][2] == 1 && labels[40][70] == 2 && labels[0][0] == 0);
}

static void check_distance(void)
{
    static uint8_t mask[HEIGHT][WIDTH];
    static float distances[HEIGHT][WIDTH];
    memset(mask, 1, sizeof mask);
    mask[10][10] = 0;
    const xa_image image = view(mask, XA_U8);
    const xa_distance_outputs outputs = {.distance = view(distances, XA_F32)};
    CHECK(xa_distance(context, &image, NULL, &outputs) == XA_OK);
    CHECK(distances[10][10] == 0 && distances[40][50] == 50);
}

static void check_minmax(void)
{
    static float values[HEIGHT][WIDTH] = {[3][4] = -2.5f, [50][60] = 7};
    xa_minmax_result result;
    const xa_image image = view(values, XA_F32);
    const xa_minmax_outputs outputs = {.results = xa_on_host(&result)};
    CHECK(xa_minmax(context, &image, NULL, NULL, &outputs) == XA_OK);
    CHECK(result.min.value == -2.5 && result.min.x == 4 && result.min.y == 3);
    CHECK(result.max.value == 7 && result.max.x == 60 && result.max.y == 50);
}

static void check_superpixels(void)
{
    enum { EDGE = 37 };
    static uint8_t halves[HEIGHT][WIDTH];
    static int32_t labels[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        memset(halves[y], 255, EDGE);
    const xa_image image = view(halves, XA_U8);
    const xa_superpixels_outputs outputs = {.labels = view(labels, XA_I32)};
    CHECK(xa_superpixels(context, &image, NULL, NULL, NULL, &outputs) == XA_OK);
    for (int y = 0; y < HEIGHT; y++)
        CHECK(labels[y][EDGE - 1] != labels[y][EDGE]);
}

static void check_stereo(void)
{
    static uint8_t left[HEIGHT][WIDTH], right[HEIGHT][WIDTH];
    static float disparities[HEIGHT][WIDTH];
    uint32_t noise = 1;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            noise = noise * 1664525 + 1013904223;
            right[y][x] = left[y][(x + SHIFT) % WIDTH] = noise >> 24;
        }
    xa_stereo_options options = xa_stereo_defaults();
    options.disparities = 16;
    options.subpixel = false;
    const xa_image left_image = view(left, XA_U8), right_image = view(right, XA_U8);
    const xa_stereo_outputs outputs = {.disparity = view(disparities, XA_F32)};
    CHECK(xa_stereo(context, &left_image, &right_image, &options, &outputs) == XA_OK);
    CHECK(disparities[HEIGHT / 2][WIDTH / 2] == SHIFT);
}

int main(int argc, char** argv)
{
    xa_context_options options = xa_context_defaults();
    options.device = argc > 1 && strcmp(argv[1], "cuda") == 0 ? XA_DEVICE_CUDA : XA_DEVICE_CPU;
    char reason[256];
    if (xa_device_describe(options.device, 0, reason, sizeof reason) != XA_OK) {
        printf("no device: %s\n", reason);
        return EXIT_SUCCESS;
    }
    context = xa_context_create(&options);
    if (!context)
        return EXIT_FAILURE;
    check_label();
    check_distance();
    check_minmax();
    check_superpixels();
    check_stereo();
    printf("correct on %s\n", xa_device_name(xa_context_last_device(context)));
    xa_context_destroy(context);
    return EXIT_SUCCESS;
}
