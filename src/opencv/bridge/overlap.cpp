// Compares the addresses of a batch's items.
#include "opencv/bridge/overlap.hpp"

#include <algorithm>

namespace cv {
namespace xaccel {
namespace {

struct Span {
    Span(const Argument& of, const xa_image& view)
        : argument(&of), begin(reinterpret_cast<intptr_t>(view.data)),
          end(begin + spanOf(view)), strides{view.stride, view.slice_stride},
          used{rowBytes(view), (view.height - 1) * view.stride + rowBytes(view)}
    {
    }

    bool meets(const Span& other) const { return begin < other.end && other.begin < end; }

    // Tiles of one array have spans that meet, but keep to their own part of each row or slice.
    bool isBeside(const Span& other) const
    {
        for (const int axis : {0, 1}) {
            const ptrdiff_t period = strides[axis];
            if (period == 0 || period != other.strides[axis])
                continue;
            const ptrdiff_t gap = ((other.begin - begin) % period + period) % period;
            if (gap >= used[axis] && gap + other.used[axis] <= period)
                return true;
        }
        return false;
    }

    const Argument* argument;
    intptr_t begin, end;
    ptrdiff_t strides[2], used[2]; // the bytes from one row or slice to the next, and within one
};

std::vector<Span> spansOfItems(const std::vector<Argument>& arguments, bool ofOutputs)
{
    std::vector<Span> spans;
    for (const Argument& argument : arguments)
        if (argument.isOutput == ofOutputs)
            for (int i = 0; i < argument.items->count(); i++)
                spans.emplace_back(argument, argument.items->image({i, 1}));
    return spans;
}

} // namespace

ptrdiff_t spanOf(const xa_image& view)
{
    return std::max(view.count - 1, 0) * view.item_stride +
           std::max(view.depth - 1, 0) * view.slice_stride + (view.height - 1) * view.stride +
           rowBytes(view);
}

bool lieEvenlyAndApart(const std::vector<Argument>& arguments)
{
    for (const Argument& a : arguments) {
        const auto meetsIt = [&](const Argument& b) {
            return &a != &b && Span(a, a.items->image()).meets({b, b.items->image()});
        };
        if (!a.items->liesEvenly() ||
            (a.isOutput && std::any_of(arguments.begin(), arguments.end(), meetsIt)))
            return false;
    }
    return true;
}

void refuseOverlaps(const std::vector<Argument>& arguments)
{
    std::vector<Span> written = spansOfItems(arguments, true);
    std::sort(written.begin(), written.end(),
              [](const Span& a, const Span& b) { return a.begin < b.begin; });
    ptrdiff_t longest = 0;
    for (const Span& span : written)
        longest = std::max(longest, span.end - span.begin);

    const auto check = [&](const Span& span) {
        auto other = std::partition_point(written.begin(), written.end(), [&](const Span& each) {
            return each.begin + longest <= span.begin;
        });
        for (; other != written.end() && other->begin < span.end; ++other)
            if (&*other != &span && span.meets(*other) && !span.isBeside(*other))
                CV_Error_(Error::StsBadArg, ("an item of %s must not overlap one of %s",
                                             other->argument->name, span.argument->name));
    };
    std::for_each(written.begin(), written.end(), check);
    for (const Span& span : spansOfItems(arguments, false))
        check(span);
}

} // namespace xaccel
} // namespace cv
