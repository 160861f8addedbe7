// Reads keyword arguments into the fields of the core's options.
#pragma once

#include <nanobind/nanobind.h>

#include <initializer_list>

namespace xa::python {

namespace nb = nanobind;

// The index of the string `value` among `choices`. Errors call it `name`.
int choose(const char* name, nb::handle value, std::initializer_list<const char*> choices);

// A field whose keyword is absent or None keeps its value. The ranges are the core's to check.
class Keywords {
public:
    explicit Keywords(nb::dict values) : values_(std::move(values)) {}

    nb::object find(const char* name) const { return values_.get(name, nb::none()); }

    void read(const char* name, bool& field) const;
    void read(const char* name, int32_t& field) const;
    void read(const char* name, int64_t& field) const;
    void read(const char* name, double& field) const;

    // `choices` names the enumerators, in their order.
    template <class Enum>
    void read(const char* name, Enum& field, std::initializer_list<const char*> choices) const
    {
        if (const nb::object value = find(name); !value.is_none())
            field = Enum(choose(name, value, choices));
    }

private:
    nb::dict values_;
};

} // namespace xa::python
