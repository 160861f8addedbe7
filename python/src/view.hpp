// An array of any library, seen through DLPack as an image, a volume or a batch of the core.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <opencv2/xaccel/xa.h>

#include <optional>

namespace xa::python {

namespace nb = nanobind;

struct View {
    nb::ndarray<nb::ro> owner; // keeps the memory alive
    xa_image image;
    // `image` cannot tell these for an array without slices or items, where a length of 0 means
    // one.
    bool is_volume, is_empty;

    // `source` has DLPack's methods or is its capsule. Its axes are those of the batch, z in a
    // volume, and then y, x and the channels, of which the last two may be missing. There is no
    // view unless the array consists of separate rows of adjacent pixels, no axis runs backwards,
    // and the items are evenly spaced.
    static std::optional<View> of(nb::handle source, size_t batch_axes, bool is_volume);

    // Likewise, but only for an image that superpixels take as it is.
    static std::optional<View> of_picture(nb::handle source);

    // The packed batch of tables that begins `offset` bytes into this view.
    View table(size_t offset, int32_t items, int32_t rows, int32_t columns, bool of_floats) const;

    // Some items of a batch.
    View items(int32_t first, int32_t count) const;

    // This view's memory, as room for a small result of each item.
    xa_place place() const { return {image.data, 0, image.memory}; }
};

// A view that may be None, as the core takes an input and an output.
inline const xa_image* optional(const View* view)
{
    return view ? &view->image : nullptr;
}

inline xa_image output(const View* view)
{
    return view ? view->image : xa_image{};
}

} // namespace xa::python
