// Any call of the core as data, so that one test or fuzzer serves all its functions.
#ifndef XA_TEST_REQUEST_H
#define XA_TEST_REQUEST_H

#include <opencv2/xaccel/xa.h>

typedef enum function {
    LABEL,
    DISTANCE,
    MINMAX,
    STEREO,
    SUPERPIXELS,
    MEASURE,
    MEASURE_REGIONS, // the first of the functions on regions
    RELABEL,
    RENUMBER,
    KEEP_LARGEST,
    REMOVE_SMALL,
    CLEAR_BORDER,
    FILL_HOLES,
    EXPAND,
    WATERSHED,
    PEAKS,
    SPLIT,
    FUNCTIONS
} function;

static inline bool is_on_regions(function which)
{
    return which >= MEASURE_REGIONS;
}

enum { MAX_COLUMNS = 40 };

typedef struct request {
    function function;
    xa_image image; // the first input, whatever it is called
    xa_image values, mask, right, right_mask, previous, previous_ids, labels, markers, old_ids,
        new_ids;
    xa_column columns[MAX_COLUMNS];
    int32_t column_count;
    union {
        xa_label_options label;
        xa_distance_options distance;
        xa_minmax_options minmax;
        xa_stereo_options stereo;
        xa_superpixels_options superpixels;
        int32_t regions;
        xa_regions_options on_regions;
    } options;
    union {
        xa_label_outputs label;
        xa_distance_outputs distance;
        xa_minmax_outputs minmax;
        xa_stereo_outputs stereo;
        xa_superpixels_outputs superpixels;
        xa_superpixels_measures measures;
        xa_regions_measures table;
        xa_regions_outputs regions;
    } outputs;
} request;

typedef enum role {
    INPUT,
    OUTPUT,
    ROWS_BELOW_COUNT, // an output whose other rows are unspecified
    ROWS_THROUGH_COUNT,
    COUNT,
    EXTREMA
} role;

typedef struct parameter {
    const char* name; // as messages give it
    role role;
    size_t offset; // in a request
} parameter;

enum { MAX_PARAMETERS = 11, MAX_ITEMS = 1 << 20 };

const char* name_of(function which);

// The list ends with a null name.
const parameter* parameters_of(function which);

#define FOR_EACH_PARAMETER(p, r)                                                                   \
    for (const parameter* p = parameters_of((r)->function); p->name; p++)

// Whether the count decides how many of its rows are written.
bool is_table(const parameter* p);

// An input that all the items of a batch share.
bool is_list(const parameter* p);

// A record is a result in an xa_place. As an argument it is a row of bytes.
bool is_record(const parameter* p);
xa_image argument(const request* r, const parameter* p);
void set_argument(request* r, const parameter* p, xa_image view);

// Default options, and views that have every shape and type but no data.
request blank_request(function which, int32_t width, int32_t height);

// A request for one packed image, with its views made those of volumes or of a batch.
request stacked(request r, int32_t depth, int32_t count);

xa_status submit(xa_context* context, const request* r);

// The rows of an output that a call defines, given its count.
int32_t defined_rows(const parameter* p, const xa_image* view, int32_t count);

#endif
