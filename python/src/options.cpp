#include "options.hpp"

#include <string>

namespace xa::python {
namespace {

[[noreturn]] void refuse(PyObject* kind, const char* name, const std::string& rule,
                         nb::handle value)
{
    PyErr_Clear();
    PyErr_Format(kind, "%s must be %s, not %R", name, rule.c_str(), value.ptr());
    throw nb::python_error();
}

template <class Integer>
void read_integer(const char* name, nb::handle value, Integer& field)
{
    const nb::object integer = nb::steal(PyNumber_Index(value.ptr()));
    if (!integer.is_valid())
        refuse(PyExc_TypeError, name, "an integer", value);
    if (!nb::try_cast(integer, field))
        refuse(PyExc_ValueError, name, "within " + std::to_string(8 * sizeof field) + " bits",
               value);
}

} // namespace

int choose(const char* name, nb::handle value, const char* const* words)
{
    const bool is_text = nb::isinstance<nb::str>(value);
    for (int i = 0; is_text && words[i]; i++)
        if (PyUnicode_CompareWithASCIIString(value.ptr(), words[i]) == 0)
            return i;

    std::string list;
    for (int i = 0; words[i]; i++)
        list.append(i == 0 ? "one of '" : ", '").append(words[i]).append("'");
    refuse(is_text ? PyExc_ValueError : PyExc_TypeError, name, list, value);
}

void convert(const char* /*name*/, nb::handle value, bool& field)
{
    field = bool(nb::bool_(value));
}

void convert(const char* name, nb::handle value, int32_t& field)
{
    read_integer(name, value, field);
}

void convert(const char* name, nb::handle value, int64_t& field)
{
    read_integer(name, value, field);
}

void convert(const char* name, nb::handle value, double& field)
{
    if (!nb::try_cast(value, field))
        refuse(PyExc_TypeError, name, "a number", value);
}

Keywords::Keywords(const nb::dict& values)
{
    values_.reserve(values.size());
    for (const auto& [name, value] : values)
        values_.emplace_back(nb::borrow<nb::str>(name).c_str(), value);
}

nb::handle Keywords::find(std::string_view name) const
{
    for (const auto& [key, value] : values_)
        if (key == name)
            return value;
    return {};
}

} // namespace xa::python
