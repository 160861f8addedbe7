// Prints the tables of options, a row on each line, with tabs between its cells.
#include "distance/options.h"
#include "label/options.h"
#include "minmax/options.h"
#include "regions/options.h"
#include "stereo/options.h"
#include "superpixels/options.h"

#include <stdio.h>

static void print(const char* operation, const char* member, xa_option option)
{
    printf("%s\t%s\t%s\t%s\t%d\t%.17g\t%.17g\t%.17g\t", operation, option.name, member,
           xa_option_keyword(&option), option.kind == XA_OPTION_OPTIONAL_NUMBER, option.initial,
           option.low, option.high);
    for (int i = 0; option.words[i]; i++)
        printf("%s ", option.words[i]);
    puts("");
}

#define PRINT(field, member, ...)                                                                  \
    print(operation, #member, (xa_option)XA_DESCRIBE_OPTION(field, member, __VA_ARGS__));

int main(void)
{
    const char* operation = "label";
    XA_LABEL_OPTIONS(PRINT);
    operation = "distance";
    XA_DISTANCE_OPTIONS(PRINT);
    operation = "minmax";
    XA_MINMAX_OPTIONS(PRINT);
    operation = "regions";
    XA_REGIONS_OPTIONS(PRINT);
    operation = "superpixels";
    XA_SUPERPIXELS_OPTIONS(PRINT);
    operation = "stereo";
    XA_STEREO_OPTIONS(PRINT);
    return 0;
}
