// A program written for 1.0.0, for what describe.py cannot see: that the headers are still C, what
// their inline functions do, and that zero in the reserved words still means the same.
#include <opencv2/xaccel/xa.h>
#include <opencv2/xaccel/xaccel_c.h>

#undef NDEBUG
#include <assert.h>

#if XA_VERSION_MAJOR * 10000 + XA_VERSION_MINOR * 100 + XA_VERSION_PATCH < 10000
#error "the preprocessor must be able to compare versions"
#endif

int main(void)
{
    xa_count count = {0};
    const xa_place host = xa_on_host(&count), cuda = xa_on_cuda(&count);
    assert(host.data == &count && host.offset == 0 && host.memory == XA_MEMORY_HOST);
    assert(cuda.data == &count && cuda.offset == 0 && cuda.memory == XA_MEMORY_CUDA);

    // These name the fields of 1.0.0 only, which leaves all later ones zero.
    uint8_t pixels[] = {1, 0, 1, 0, 0, 1};
    int32_t labels[6] = {0};
    const xa_image image = {.data = pixels,
                            .stride = 3,
                            .width = 3,
                            .height = 2,
                            .channels = 1,
                            .type = XA_U8,
                            .memory = XA_MEMORY_HOST};
    const xa_context_options on_cpu = {.device = XA_DEVICE_CPU, .device_index = -1};
    const xa_label_options options = {
        .connectivity = 8, .has_background = true, .max_area = INT32_MAX};
    const xa_label_outputs outputs = {
        .labels = xa_packed_image(labels, 3, 2, XA_I32, 1, XA_MEMORY_HOST), .count = host};

    xa_context* context = xa_context_create(&on_cpu);
    const xa_status status = xa_label(context, &image, NULL, &options, &outputs);
    xa_context_destroy(context);
    assert(status == XA_OK && count.count == 2);
    assert(labels[0] == 1 && labels[1] == 0 && labels[2] == 2 && labels[5] == 2);
    return 0;
}
