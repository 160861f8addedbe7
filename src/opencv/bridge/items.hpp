// The items of one argument: those of a batch, or a single array.
//
// Items *lie evenly* if each is the same number of bytes past the one before, in one allocation.
// Then one view describes them all. Otherwise they are *scattered*, and the core takes one at a
// time.
#ifndef XA_OPENCV_BRIDGE_ITEMS_HPP
#define XA_OPENCV_BRIDGE_ITEMS_HPP

#include "opencv/bridge/view.hpp"

namespace cv {
namespace xaccel {

// The items that the core takes in one call: all, or one.
struct Part {
    int first, count;
};

class Items {
public:
    Items() = default;
    explicit Items(View single) : view_(std::move(single)), image_(view_.image()) {}

    // The first `count` items of a batch, which areAlike().
    static Items of(InputArray batch, int count);
    // Equal shares of the rows of an image, or of the slices of a volume.
    static Items cutFrom(View whole, int count);
    // New pixels that lie evenly, which `destination` could take over.
    static Items allocateFor(OutputArray destination, Shape shape, int type, int count);

    int count() const { return std::max(image_.count, 1); }
    bool isAbsent() const { return !image_.data; }
    bool liesEvenly() const { return scattered_.empty(); }

    // All the items if they lie evenly. Otherwise their shape, at the place of the first.
    const xa_image& image() const { return image_; }
    xa_image image(Part part) const;

    // Copies scattered items together, if they are on the host and small.
    void gatherIfSmall();

    // The rest is for drafts: a single array, or items from cutFrom() or allocateFor().
    View item(int index) const;
    // The same items, of which image() shows only the first rows.
    Items firstRows(int rows) const;
    // As View's, for each item. Absent items release the destination.
    void giveTo(OutputArray destination) const;

private:
    View view_; // keeps even items alive: the first of them, or what they were cut from
    std::vector<View> scattered_;
    xa_image image_ = {};
};

// Whether the first `count` items of a batch have one size and type.
bool areAlike(InputArray batch, int count);

} // namespace xaccel
} // namespace cv

#endif
