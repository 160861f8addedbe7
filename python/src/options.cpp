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
    if (!value)
        return;
    const nb::object integer = nb::steal(PyNumber_Index(value.ptr()));
    if (!integer.is_valid())
        refuse(PyExc_TypeError, name, "an integer", value);
    if (!nb::try_cast(integer, field))
        refuse(PyExc_ValueError, name, "within " + std::to_string(8 * sizeof field) + " bits",
               value);
}

} // namespace

int choose(const char* name, nb::handle value, std::initializer_list<const char*> choices)
{
    const bool is_text = nb::isinstance<nb::str>(value);
    for (const auto* choice = choices.begin(); is_text && choice != choices.end(); choice++)
        if (PyUnicode_CompareWithASCIIString(value.ptr(), *choice) == 0)
            return int(choice - choices.begin());

    std::string list;
    for (const char* choice : choices)
        list.append(list.empty() ? "one of '" : ", '").append(choice).append("'");
    refuse(is_text ? PyExc_ValueError : PyExc_TypeError, name, list, value);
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

void Keywords::read(const char* name, bool& field) const
{
    if (const nb::handle value = find(name))
        field = bool(nb::bool_(value));
}

void Keywords::read(const char* name, int32_t& field) const
{
    read_integer(name, find(name), field);
}

void Keywords::read(const char* name, int64_t& field) const
{
    read_integer(name, find(name), field);
}

void Keywords::read(const char* name, double& field) const
{
    if (const nb::handle value = find(name); value && !nb::try_cast(value, field))
        refuse(PyExc_TypeError, name, "a number", value);
}

} // namespace xa::python
