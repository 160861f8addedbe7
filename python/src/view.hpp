// An array of any library, seen through DLPack as an image of the core.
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

    // `source` has DLPack's methods or is its capsule. There is no view unless the array consists
    // of separate rows, from the top down, of adjacent pixels.
    static std::optional<View> of(nb::handle source);

    // Likewise, but only for an image that superpixels take as it is.
    static std::optional<View> of_picture(nb::handle source);

    // The packed table that begins `offset` bytes into this view.
    View table(size_t offset, int32_t rows, int32_t columns, bool of_floats) const;

    bool is_empty() const { return image.width == 0 || image.height == 0; }
};

} // namespace xa::python
