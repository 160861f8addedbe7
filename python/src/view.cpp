#include "view.hpp"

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

int32_t extent(const Array& array, size_t axis)
{
    const size_t length = axis < array.ndim() ? array.shape(axis) : 1;
    if (length > INT32_MAX)
        throw nb::value_error("an array is past the limit of 2147483647 elements a side");
    return int32_t(length);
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

std::optional<View> view_of(Array array)
{
    xa_image image =
        xa_packed_image(const_cast<void*>(array.data()), extent(array, 1), extent(array, 0),
                        type_of(array), extent(array, 2), memory_of(array));
    const auto sample = ptrdiff_t(array.itemsize());
    const ptrdiff_t pixel = sample * image.channels, row = pixel * image.width;
    image.stride = stride(array, 0, row);
    if (stride(array, 2, sample) != sample || stride(array, 1, pixel) != pixel ||
        image.stride < row)
        return std::nullopt;
    return View{std::move(array), image};
}

} // namespace

std::optional<View> View::of(nb::handle source)
{
    return view_of(import_array(source));
}

std::optional<View> View::of_picture(nb::handle source)
{
    Array array = import_array(source);
    const nb::dlpack::dtype type = array.dtype();
    const bool has_type =
        type == nb::dtype<uint8_t>() || type == nb::dtype<uint16_t>() || type == nb::dtype<float>();
    const bool has_shape = array.ndim() == 2 || (array.ndim() == 3 && array.shape(2) <= 4);
    const bool has_size = array.size() > 0 && array.size() <= INT32_MAX;
    return has_type && has_shape && has_size ? view_of(std::move(array)) : std::nullopt;
}

View View::table(size_t offset, int32_t rows, int32_t columns, bool of_floats) const
{
    return {owner, xa_packed_image(static_cast<char*>(image.data) + offset, columns, rows,
                                   of_floats ? XA_F64 : XA_I32, 1, image.memory)};
}

} // namespace xa::python
