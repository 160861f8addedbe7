// How an operation declares its options, once, in its own options.h. Each has a row
//     OPTION(its field in C, its member in C++, its default, its values, one line of help)
// in a macro that takes OPTION as a parameter. The core expands those rows into the defaults and
// the range checks, cv::xaccel into conversions and saved parameters, Python into the reading of
// keywords, and the command into flags. A rule that ties two options together is not a row's
// business: it stands in the operation's entry point.
#ifndef XA_CORE_OPTIONS_H
#define XA_CORE_OPTIONS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// An option's values are one of these.
// clang-format off
#define XA_FLAG                        XA_OPTION_FLAG, 0, 1, {NULL}
#define XA_NUMBER(low, high)           XA_OPTION_NUMBER, (double)(low), (double)(high), {NULL}
// May be left unset, as Python's None does. The default then holds, even from outside the range.
#define XA_OPTIONAL_NUMBER(low, high)  XA_OPTION_OPTIONAL_NUMBER, (double)(low), (double)(high), {NULL}
// An enumeration. Python and the command know its values 0, 1, … by these words.
#define XA_CHOICE(...)                 XA_OPTION_CHOICE, 0, 0, {__VA_ARGS__, NULL}
// clang-format on

typedef enum xa_option_kind {
    XA_OPTION_FLAG,
    XA_OPTION_NUMBER,
    XA_OPTION_OPTIONAL_NUMBER,
    XA_OPTION_CHOICE
} xa_option_kind;

enum { XA_MAX_WORDS = 8 };

typedef struct xa_option {
    const char* name; // of the field in C
    double initial;
    xa_option_kind kind;
    double low, high;
    const char* words[XA_MAX_WORDS + 1]; // null after the last
    const char* help;
} xa_option;

// The initialiser of a row's xa_option.
// clang-format off
#define XA_DESCRIBE_OPTION(field, member, initial, ...) {#field, (double)(initial), __VA_ARGS__}
// clang-format on

// A row as a designated initialiser of the options' struct, in C.
#define XA_OPTION_DEFAULT(field, member, initial, ...) .field = (initial),

static inline int xa_word_count(const xa_option* option)
{
    int count = 0;
    while (option->words[count])
        count++;
    return count;
}

// What Python and the command call an option. C needs `is_signed`, since `signed` is a keyword.
static inline const char* xa_option_keyword(const xa_option* option)
{
    return option->name + (strncmp(option->name, "is_", 3) == 0 ? 3 : 0);
}

// A step in the history of saved parameters, whose keys are the members' names in C++. A file must
// open in every later release, so a key that is added or renamed takes a new format and a row.
typedef struct xa_saved_change {
    int format; // the first that has `key`
    const char* key;
    const char* earlier_key; // null if earlier formats lack it, and the default holds for them
} xa_saved_change;

#endif
