// The named methods of labelling (see methods.cuh), each with one thread for each pixel.
//
// Each method leaves a forest over the pixels in which a parent precedes its child, so that a root
// is its component's first pixel. One last kernel turns the forest into labels and the count.
//     gold        union-find on the host
//     uf          union-find in tiles, then across their borders
//     uf_hybrid   the same tiles, with the borders joined on the host
//     lequiv      label equivalence (Hawick, Leist and Playne, 2010)
//     naive_prop  each pixel takes its neighbours' smallest label, until none changes
#include "cuda/label/methods.cuh"

#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/scratch.cuh"
#include "label/maths/tables.h"

#include <cstdlib>
#include <memory>

namespace xa {
namespace {

constexpr int tile_width = 32, tile_height = 16, tile_pixels = tile_width * tile_height;
constexpr int max_chain_steps = 128; // in one round of lequiv

struct Forest {
    xa_image image;
    int* parents;
    int* references; // lequiv's: the smallest label that each label has been seen to touch
    int* changed;
    xa_count* count;
};

struct Pixel {
    int x, y, index;
    bool inside;
};

// One thread for each pixel, and one block for each tile.
__device__ Pixel own_pixel(const xa_image& image)
{
    const unsigned across = xa_divide_up(image.width, tile_width);
    const int x = blockIdx.x % across * tile_width + threadIdx.x % tile_width;
    const int y = blockIdx.x / across * tile_height + threadIdx.x / tile_width;
    const bool inside = x < image.width && y < image.height;
    return {x, y, inside ? y * image.width + x : 0, inside};
}

// Whether the neighbour at the offset (dx, dy) from p is in the image, and has p's value.
XA_INLINE bool matches(const xa_image& image, Pixel p, int dx, int dy)
{
    const int x = p.x + dx, y = p.y + dy;
    return p.inside && x >= 0 && x < image.width && y >= 0 && y < image.height &&
           xa_integer_at(&image, {x, y, 0, 0}) == xa_integer_at(&image, {p.x, p.y, 0, 0});
}

__device__ int find(const volatile int* parents, int node)
{
    for (int parent = parents[node]; parent != node; parent = parents[node])
        node = parent;
    return node;
}

// Hangs the larger root under the smaller. If another thread has given it a parent in the meantime,
// that parent is united with the smaller root in the next round.
__device__ void unite(int* parents, int a, int b)
{
    while (a != b) {
        a = find(parents, a);
        b = find(parents, b);
        const int low = min(a, b), high = max(a, b);
        const int previous = atomicMin(&parents[high], low);
        a = low;
        b = previous == high ? low : previous;
    }
}

__global__ void unite_in_tiles(Forest f)
{
    __shared__ int parents[tile_pixels];
    await_previous_kernel();
    const Pixel p = own_pixel(f.image);
    const int own = threadIdx.x, column = own % tile_width, row = own / tile_width;
    parents[own] = own;
    __syncthreads();
    if (column && matches(f.image, p, -1, 0))
        unite(parents, own, own - 1);
    if (row && matches(f.image, p, 0, -1))
        unite(parents, own, own - tile_width);
    __syncthreads();
    const int root = find(parents, own);
    if (p.inside)
        f.parents[p.index] =
            p.index + (root / tile_width - row) * f.image.width + (root % tile_width - column);
}

__global__ void unite_across_tiles(Forest f)
{
    await_previous_kernel();
    const Pixel p = own_pixel(f.image);
    if (p.x % tile_width == 0 && matches(f.image, p, -1, 0))
        unite(f.parents, p.index, p.index - 1);
    if (p.y % tile_height == 0 && matches(f.image, p, 0, -1))
        unite(f.parents, p.index, p.index - f.image.width);
}

__global__ void plant(Forest f)
{
    await_previous_kernel();
    const Pixel p = own_pixel(f.image);
    if (p.inside)
        f.parents[p.index] = f.references[p.index] = p.index;
}

// Finds the smallest label among a pixel's equal neighbours. In lequiv (`by_reference`), it lowers
// the reference of the pixel's label; in naive_prop, it becomes the pixel's own label.
__global__ void look_at_neighbours(Forest f, bool by_reference)
{
    await_previous_kernel();
    const Pixel p = own_pixel(f.image);
    const int label = f.parents[p.index];
    int smallest = label;
    for (int side = 0; side < 4; side++) {
        const int dx = (side == 0) - (side == 1), dy = (side == 2) - (side == 3);
        if (matches(f.image, p, dx, dy))
            smallest = min(smallest, f.parents[p.index + dy * f.image.width + dx]);
    }
    if (smallest < label) {
        atomicMin(by_reference ? &f.references[label] : &f.parents[p.index], smallest);
        *f.changed = 1;
    }
}

__global__ void follow_references(Forest f)
{
    await_previous_kernel();
    const Pixel p = own_pixel(f.image);
    if (!p.inside)
        return;
    int label = f.references[p.index];
    for (int step = 0; step < max_chain_steps && f.references[label] != label; step++)
        label = f.references[label];
    f.references[p.index] = label;
}

__global__ void relabel(Forest f)
{
    await_previous_kernel();
    const Pixel p = own_pixel(f.image);
    if (p.inside)
        f.parents[p.index] = f.references[f.parents[p.index]];
}

__global__ void write_labels(Forest f, xa_image labels)
{
    await_previous_kernel();
    const Pixel p = own_pixel(f.image);
    const int root = find(f.parents, p.index);
    if (p.inside)
        XA_ROW(int, labels, p.y)[p.x] = root;
    const int roots = __syncthreads_count(p.inside && root == p.index);
    if (threadIdx.x == 0)
        atomicAdd(&f.count->count, roots);
}

__global__ void report_count(const xa_count* count, xa_count* place)
{
    await_previous_kernel();
    *place = *count;
}

template <typename Kernel, typename... Arguments>
xa_status for_each_pixel(xa_engine* engine, Kernel kernel, const Forest& f, Arguments... arguments)
{
    const unsigned tiles =
        xa_divide_up(f.image.width, tile_width) * xa_divide_up(f.image.height, tile_height);
    return launch(engine, kernel, {tiles, tile_pixels}, f, arguments...);
}

xa_status clear(xa_engine* engine, void* data, size_t size)
{
    return check(engine, cudaMemsetAsync(data, 0, size, stream_of(engine)), "clearing a counter");
}

xa_status copy_and_wait(xa_engine* engine, void* to, const void* from, size_t size)
{
    XA_TRY(check(engine, cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream_of(engine)),
                 "copying labels"));
    return xa_cuda_wait(engine);
}

xa_status propagate(xa_engine* engine, const Forest& f, bool by_reference)
{
    XA_TRY(for_each_pixel(engine, plant, f));
    for (int changed = 1; changed;) {
        XA_TRY(clear(engine, f.changed, sizeof changed));
        XA_TRY(for_each_pixel(engine, look_at_neighbours, f, by_reference));
        if (by_reference) {
            XA_TRY(for_each_pixel(engine, follow_references, f));
            XA_TRY(for_each_pixel(engine, relabel, f));
        }
        XA_TRY(copy_and_wait(engine, &changed, f.changed, sizeof changed));
    }
    return XA_OK;
}

void unite_serially(int* parents, int a, int b)
{
    while (parents[a] != a)
        a = parents[a] = parents[parents[a]];
    while (parents[b] != b)
        b = parents[b] = parents[parents[b]];
    parents[xa_max(a, b)] = xa_min(a, b);
}

// On the host, unites equal neighbours across the borders of a grid of cells, whose sides are
// powers of two, and then points every pixel at its root. With 1×1 cells that labels the whole
// image.
void join_serially(const xa_image& image, int* parents, int cell_width, int cell_height)
{
    for (int y = 0, index = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++, index++) {
            if ((x & (cell_width - 1)) == 0 && matches(image, {x, y, index, true}, -1, 0))
                unite_serially(parents, index, index - 1);
            if ((y & (cell_height - 1)) == 0 && matches(image, {x, y, index, true}, 0, -1))
                unite_serially(parents, index, index - image.width);
        }
    for (int64_t index = 0; index < xa_pixel_count(&image); index++)
        parents[index] = parents[parents[index]];
}

xa_status join_on_host(xa_engine* engine, const Forest& f, int cell_width, int cell_height)
{
    const size_t forest_bytes = sizeof(int) * xa_pixel_count(&f.image);
    const size_t bytes = forest_bytes + xa_row_bytes(&f.image) * f.image.height;
    void* memory = nullptr;
    XA_TRY(xa_allocate_host(engine->error, bytes, &memory));
    const std::unique_ptr<char, void (*)(void*)> host(static_cast<char*>(memory), xa_free_aligned);
    const xa_image image = xa_packed_image(host.get() + forest_bytes, f.image.width, f.image.height,
                                           f.image.type, 1, XA_MEMORY_HOST);
    XA_TRY(xa_cuda_copy(engine, &image, &f.image));
    XA_TRY(copy_and_wait(engine, host.get(), f.parents, forest_bytes));
    join_serially(image, reinterpret_cast<int*>(host.get()), cell_width, cell_height);
    return copy_and_wait(engine, f.parents, host.get(), forest_bytes);
}

xa_status grow_forest(xa_engine* engine, const Forest& f, xa_label_method method)
{
    switch (method) {
    case XA_LABEL_UF:
        XA_TRY(for_each_pixel(engine, unite_in_tiles, f));
        return for_each_pixel(engine, unite_across_tiles, f);
    case XA_LABEL_UF_HYBRID:
        XA_TRY(for_each_pixel(engine, unite_in_tiles, f));
        return join_on_host(engine, f, tile_width, tile_height);
    case XA_LABEL_LEQUIV:
    case XA_LABEL_NAIVE_PROP:
        return propagate(engine, f, method == XA_LABEL_LEQUIV);
    default:
        XA_TRY(for_each_pixel(engine, plant, f));
        return join_on_host(engine, f, 1, 1);
    }
}

Forest lay_out(xa_arena* arena, const xa_label_job* job)
{
    const int64_t pixels = xa_pixel_count(&job->image);
    int* parents = XA_TAKE(arena, int, pixels);
    int* references = job->method == XA_LABEL_LEQUIV ? XA_TAKE(arena, int, pixels) : parents;
    return {job->image, parents, references, XA_TAKE(arena, int, 1), XA_TAKE(arena, xa_count, 1)};
}

} // namespace

xa_status label_by_named_method(xa_engine* engine, const xa_label_job* job)
{
    if (job->method != XA_LABEL_UF)
        XA_TRY(xa_may_wait(engine));
    Forest f;
    XA_TRY(carve_scratch(engine, [&](xa_arena* arena) { f = lay_out(arena, job); }));
    XA_TRY(clear(engine, f.count, sizeof *f.count));
    XA_TRY(grow_forest(engine, f, job->method));
    XA_TRY(for_each_pixel(engine, write_labels, f, job->labels));
    return launch(engine, report_count, {1, 1}, f.count, static_cast<xa_count*>(job->count.data));
}

} // namespace xa
