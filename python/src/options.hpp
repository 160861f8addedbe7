// Reads keyword arguments into the fields of the core's options.
#pragma once

#include "core/options.h"

#include <nanobind/nanobind.h>

#include <string_view>
#include <type_traits>
#include <vector>

// A table of options expands by this, in a function that has `keywords` and `options`.
#define XA_READ_KEYWORD(field, ...)                                                                \
    {                                                                                              \
        static constexpr xa_option option = XA_DESCRIBE_OPTION(field, __VA_ARGS__);                \
        keywords.read(option, options.field);                                                      \
    }

namespace xa::python {

namespace nb = nanobind;

// The index of the string `value` among `words`, which end with null. Errors call it `name`.
int choose(const char* name, nb::handle value, const char* const* words);

void convert(const char* name, nb::handle value, bool& field);
void convert(const char* name, nb::handle value, int32_t& field);
void convert(const char* name, nb::handle value, int64_t& field);
void convert(const char* name, nb::handle value, double& field);

class Keywords {
public:
    explicit Keywords(const nb::dict& values);

    nb::handle find(std::string_view name) const; // null if absent

    // A field whose keyword is absent keeps its value. The ranges are the core's to check.
    template <class Field>
    void read(const xa_option& option, Field& field) const
    {
        const char* name = xa_option_keyword(&option);
        const nb::handle value = find(name);
        if (!value || (value.is_none() && option.kind == XA_OPTION_OPTIONAL_NUMBER))
            return;
        if constexpr (std::is_enum_v<Field>)
            field = Field(choose(name, value, option.words));
        else
            convert(name, value, field);
    }

private:
    // Borrowed from the dict. Looking a name up there would make a Python string each time.
    std::vector<std::pair<std::string_view, nb::handle>> values_;
};

} // namespace xa::python
