// Reads keyword arguments into the fields of the core's options.
#pragma once

#include <nanobind/nanobind.h>

#include <initializer_list>
#include <string_view>
#include <vector>

namespace xa::python {

namespace nb = nanobind;

// The index of the string `value` among `choices`. Errors call it `name`.
int choose(const char* name, nb::handle value, std::initializer_list<const char*> choices);

// A field whose keyword is absent keeps its value. The ranges are the core's to check.
class Keywords {
public:
    explicit Keywords(const nb::dict& values);

    nb::handle find(std::string_view name) const; // null if absent

    void read(const char* name, bool& field) const;
    void read(const char* name, int32_t& field) const;
    void read(const char* name, int64_t& field) const;
    void read(const char* name, double& field) const;

    // None keeps the value too. Returns whether there was another.
    template <class Field>
    bool read_optional(const char* name, Field& field) const
    {
        const nb::handle value = find(name);
        if (!value || value.is_none())
            return false;
        read(name, field);
        return true;
    }

    // `choices` names the enumerators, in their order.
    template <class Enum>
    void read(const char* name, Enum& field, std::initializer_list<const char*> choices) const
    {
        if (const nb::handle value = find(name))
            field = Enum(choose(name, value, choices));
    }

private:
    // Borrowed from the dict. Looking a name up there would make a Python string each time.
    std::vector<std::pair<std::string_view, nb::handle>> values_;
};

} // namespace xa::python
