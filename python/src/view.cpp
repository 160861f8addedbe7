#include "view.hpp"

#include "core/image.h"

#include <utility>

namespace xa::python {
namespace {

using Array = nb::ndarray<nb::ro>;

xa_type type_of(const Array& array)
{
    const nb::dlpack::dtype half = {uint8_t(nb::dlpack::dtype_code::Float), 16, 1};
    const std::pair<nb::dlpack::dtype, xa_type> types[] = {
        {nb::dtype<bool>(), XA_U8},     {nb::dtype<uint8_t>(), XA_U8},
        {nb::dtype<int8_t>(), XA_I8},   {nb::dtype<uint16_t>(), XA_U16},
        {nb::dtype<int16_t>(), XA_I16}, {nb::dtype<uint32_t>(), XA_U32},
        {nb::dtype<int32_t>(), XA_I32}, {nb::dtype<uint64_t>(), XA_U64},
        {nb::dtype<int64_t>(), XA_I64}, {half, XA_F16},
        {nb::dtype<float>(), XA_F32},   {nb::dtype<double>(), XA_F64}};
    for (const auto& [dtype, type] : types)
        if (dtype == array.dtype())
            return type;
    throw nb::type_error("an array must hold real numbers");
}

xa_memory memory_of(const Array& array)
{
    switch (array.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
        return XA_MEMORY_HOST;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
        return XA_MEMORY_CUDA;
    default:
        throw nb::type_error("an array must be on the host or on a CUDA device");
    }
}

int32_t narrow(size_t length)
{
    if (length > INT32_MAX)
        throw nb::value_error("an array is past the limit of 2147483647 elements a side");
    return int32_t(length);
}

int32_t extent(const Array& array, size_t axis)
{
    return narrow(axis < array.ndim() ? array.shape(axis) : 1);
}

// In bytes. The stride of an axis that is never stepped along is arbitrary, and counts as `packed`.
ptrdiff_t stride(const Array& array, size_t axis, ptrdiff_t packed)
{
    if (array.size() == 0 || extent(array, axis) == 1)
        return packed;
    return ptrdiff_t(size_t(array.stride(axis)) * array.itemsize());
}

Array import_array(nb::handle source)
{
    Array array;
    if (!nb::try_cast(source, array, false))
        throw nb::type_error("an array could not be exported through DLPack");
    return array;
}

// Slices or items: how many, and how many bytes apart. The stride is 0 if no step is ever taken.
struct Stack {
    int32_t length = 0;
    ptrdiff_t stride = 0;
};

// The axes from `first` up to `stop` as one, if together they step forwards evenly.
std::optional<Stack> fold(const Array& array, size_t first, size_t stop)
{
    Stack stack = {first < stop, 0};
    for (size_t axis = stop; axis-- > first;) {
        if (array.size() > 0 && array.shape(axis) > 1) {
            const ptrdiff_t step = stride(array, axis, 0);
            if (step <= 0 || (stack.stride && step != stack.stride * stack.length))
                return std::nullopt;
            stack.stride = stack.stride ? stack.stride : step;
        }
        stack.length = narrow(size_t(stack.length) * size_t(extent(array, axis)));
    }
    return stack;
}

std::optional<View> view_of(Array array, size_t batch_axes, bool is_volume)
{
    const size_t y = batch_axes + is_volume, x = y + 1, channel = x + 1;
    if (y > array.ndim())
        throw nb::value_error("an array has too few axes");
    xa_image image =
        xa_packed_image(const_cast<void*>(array.data()), extent(array, x), extent(array, y),
                        type_of(array), extent(array, channel), memory_of(array));
    const auto sample = ptrdiff_t(array.itemsize());
    const ptrdiff_t pixel = sample * image.channels, row = pixel * image.width;
    image.stride = stride(array, y, row);
    const std::optional<Stack> items = fold(array, 0, batch_axes),
                               slices = fold(array, batch_axes, y);
    if (stride(array, channel, sample) != sample || stride(array, x, pixel) != pixel ||
        image.stride < row || !items || !slices)
        return std::nullopt;

    image.depth = slices->length;
    image.slice_stride = slices->stride;
    image.count = items->length;
    image.item_stride = items->stride;
    image = xa_with_strides(image);
    const bool is_empty = array.size() == 0;
    if (!is_empty && !xa_has_distinct_pixels(&image))
        return std::nullopt;
    return View{std::move(array), image, is_volume, is_empty};
}

} // namespace

std::optional<View> View::of(nb::handle source, size_t batch_axes, bool is_volume)
{
    return view_of(import_array(source), batch_axes, is_volume);
}

std::optional<View> View::of_picture(nb::handle source)
{
    Array array = import_array(source);
    const nb::dlpack::dtype type = array.dtype();
    const bool has_type =
        type == nb::dtype<uint8_t>() || type == nb::dtype<uint16_t>() || type == nb::dtype<float>();
    const bool has_shape = array.ndim() == 2 || (array.ndim() == 3 && array.shape(2) <= 4);
    const bool has_size = array.size() > 0 && array.size() <= INT32_MAX;
    return has_type && has_shape && has_size ? view_of(std::move(array), 0, false) : std::nullopt;
}

View View::table(size_t offset, int32_t items, int32_t rows, int32_t columns, bool of_floats) const
{
    xa_image tables = xa_packed_image(static_cast<char*>(image.data) + offset, columns, rows,
                                      of_floats ? XA_F64 : XA_I32, 1, image.memory);
    tables.count = items;
    return {owner, tables, false, is_empty};
}

View View::items(int32_t first, int32_t count) const
{
    return {owner, xa_items_of(&image, first, count), is_volume, is_empty};
}

} // namespace xa::python
