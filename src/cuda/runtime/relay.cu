// The GPU reaches only pinned memory, so CUDA passes a pageable copy through buffers of its own, on
// one thread, well below the bus's speed. Here an image is cut into *pieces*, which take turns
// in a ring of pinned *slots*: all the context's threads fill or empty one slot while the bus
// carries the others. Only the calling thread uses CUDA.
#include "cuda/runtime/relay.h"

#include "cuda/runtime/launch.cuh"
#include "platform/threads.h"

#include <algorithm>
#include <cstring>

using namespace xa;

namespace {

// Nothing overlaps a copy's first piece, which favours small pieces. Each costs a meeting of the
// threads, which favours large ones.
constexpr int slots = 3, pieces_wanted = 4;
constexpr size_t slot_bytes = 4 << 20, least_piece_bytes = 512 << 10;
constexpr size_t least_task_bytes = 32 << 10, least_relayed_bytes = 256 << 10;

constexpr size_t page_bytes = 4096; // the smallest of any system

} // namespace

struct xa_relay {
    char* ring;
    cudaEvent_t crossed[slots]; // the last copy between each slot and the device
    int next_slot;
};

namespace {

// An image of either side as rows of bytes.
struct Rows {
    char* data;
    size_t stride;
};

// Whole rows or, if one is too long, a part of a row.
struct Piece {
    size_t x, y, width, height;

    size_t bytes() const { return width * height; }
    Rows within(Rows image) const { return {image.data + y * image.stride + x, image.stride}; }
};

class Division {
public:
    Division(const xa_image& to, const xa_image& from)
        : whole_{0, 0, xa_row_bytes(&to), static_cast<size_t>(to.height)}
    {
        if (xa_is_packed(&to) && xa_is_packed(&from))
            whole_ = {0, 0, whole_.bytes(), 1};
        const size_t share = xa_align_up(whole_.bytes() / pieces_wanted, page_bytes);
        const size_t bytes = std::clamp(share, least_piece_bytes, slot_bytes);
        width_ = std::min(whole_.width, bytes);
        height_ = bytes / width_;
        across_ = (whole_.width + width_ - 1) / width_;
    }

    const Piece& whole() const { return whole_; }
    size_t count() const { return across_ * ((whole_.height + height_ - 1) / height_); }

    Piece operator[](size_t index) const
    {
        const size_t x = index % across_ * width_, y = index / across_ * height_;
        return {x, y, std::min(width_, whole_.width - x), std::min(height_, whole_.height - y)};
    }

private:
    Piece whole_;
    size_t width_, height_, across_;
};

// Shares a piece's bytes evenly among the threads, as calls of visit(y, x, length).
template <typename Visit>
void for_each_stretch(const xa_engine* engine, const Piece& piece, Visit visit)
{
    const size_t threads = xa_thread_count(engine->options);
    const size_t tasks = std::clamp<size_t>(piece.bytes() / least_task_bytes, 1, threads);
    const size_t share = xa_align_up((piece.bytes() + tasks - 1) / tasks, XA_ALIGNMENT);
    auto task = [&](int index) {
        const size_t end = std::min(share * (index + 1), piece.bytes());
        for (size_t at = share * index, length = 0; at < end; at += length) {
            length = std::min(piece.width - at % piece.width, end - at);
            visit(at / piece.width, at % piece.width, length);
        }
    };
    xa_run_tasks(
        engine->options, static_cast<int>(tasks),
        [](void* work, int index) { (*static_cast<decltype(task)*>(work))(index); }, &task);
}

void copy_on_host(const xa_engine* engine, const Piece& piece, Rows to, Rows from)
{
    for_each_stretch(engine, piece, [&](size_t y, size_t x, size_t length) {
        std::memcpy(to.data + y * to.stride + x, from.data + y * from.stride + x, length);
    });
}

// A new array has no memory behind it until it is written. Here each thread takes the page faults
// of a long stretch, whereas within a piece all would wait for the same huge page to be cleared.
void touch_pages(const xa_engine* engine, const Piece& whole, Rows image)
{
    for_each_stretch(engine, whole, [&](size_t y, size_t x, size_t length) {
        for (size_t at = 0; at < length; at += page_bytes)
            image.data[y * image.stride + x + at] = 0;
    });
}

// One copy's use of the ring. It begins at the slot that has been idle for longest.
class Transfer {
public:
    Transfer(xa_engine* engine, const xa_image& to, const xa_image& from)
        : engine_(engine), relay_(*device_of(engine).relay), pieces_(to, from), to_(rows_of(to)),
          from_(rows_of(from)), first_slot_(relay_.next_slot)
    {
        relay_.next_slot = slot_of(pieces_.count());
    }

    xa_status upload() const
    {
        for (size_t i = 0; i < pieces_.count(); i++) {
            XA_TRY(await_slot(i));
            copy_on_host(engine_, pieces_[i], in_slot(i), pieces_[i].within(from_));
            XA_TRY(cross(i, pieces_[i].within(to_), in_slot(i)));
        }
        return XA_OK;
    }

    xa_status download() const
    {
        const auto fetch = [&](size_t i) {
            return i < pieces_.count() ? cross(i, in_slot(i), pieces_[i].within(from_)) : XA_OK;
        };
        for (size_t i = 0; i < slots; i++)
            XA_TRY(fetch(i));
        touch_pages(engine_, pieces_.whole(), to_);
        for (size_t i = 0; i < pieces_.count(); i++) {
            XA_TRY(await_slot(i));
            copy_on_host(engine_, pieces_[i], pieces_[i].within(to_), in_slot(i));
            XA_TRY(fetch(i + slots));
        }
        return XA_OK;
    }

private:
    static Rows rows_of(const xa_image& image)
    {
        return {static_cast<char*>(image.data), static_cast<size_t>(image.stride)};
    }

    int slot_of(size_t piece) const { return static_cast<int>((first_slot_ + piece) % slots); }

    Rows in_slot(size_t piece) const
    {
        return {relay_.ring + slot_of(piece) * slot_bytes, pieces_[piece].width};
    }

    xa_status await_slot(size_t piece) const
    {
        return check(engine_, cudaEventSynchronize(relay_.crossed[slot_of(piece)]),
                     "waiting for a copy");
    }

    // Enqueues a piece's way over the bus.
    xa_status cross(size_t index, Rows to, Rows from) const
    {
        const Piece piece = pieces_[index];
        const auto view = [&](Rows rows) {
            xa_image image = xa_packed_image(rows.data, int32_t(piece.width), int32_t(piece.height),
                                             XA_U8, 1, XA_MEMORY_CUDA);
            image.stride = static_cast<ptrdiff_t>(piece.height > 1 ? rows.stride : piece.width);
            return image;
        };
        const xa_image to_view = view(to), from_view = view(from);
        XA_TRY(xa_cuda_copy(engine_, &to_view, &from_view));
        return check(engine_, cudaEventRecord(relay_.crossed[slot_of(index)], stream_of(engine_)),
                     "copying an image");
    }

    xa_engine* engine_;
    xa_relay& relay_;
    Division pieces_;
    Rows to_, from_;
    int first_slot_;
};

bool is_pageable(const xa_image& image)
{
    return image.memory == XA_MEMORY_HOST && xa_cuda_device_of(image.data) < 0;
}

// Allocates the ring on first use. A failure is no error, since CUDA's own copy will do.
bool has_relay(xa_engine* engine)
{
    xa_relay*& relay = device_of(engine).relay;
    if (relay)
        return true;
    xa_error unread = {};
    if (xa_allocate_state(&unread, sizeof *relay, reinterpret_cast<void**>(&relay)) != XA_OK)
        return false;
    void* ring = nullptr;
    bool is_whole = cudaMallocHost(&ring, slots * slot_bytes) == cudaSuccess;
    relay->ring = is_whole ? static_cast<char*>(ring) : nullptr;
    for (cudaEvent_t& event : relay->crossed)
        is_whole =
            is_whole && cudaEventCreateWithFlags(&event, cudaEventDisableTiming) == cudaSuccess;
    if (!is_whole) {
        cudaGetLastError();
        xa_cuda_close_relay(engine);
    }
    return is_whole;
}

} // namespace

xa_status xa_cuda_relay(xa_engine* engine, const xa_image* to, const xa_image* from)
{
    // A graph must hold the copy itself, and one thread is no faster than CUDA's.
    const bool may_gain = xa_row_bytes(to) * to->height >= least_relayed_bytes &&
                          !engine->is_capturing && xa_thread_count(engine->options) > 1;
    if (!may_gain || is_pageable(*to) == is_pageable(*from) || !has_relay(engine))
        return xa_cuda_copy(engine, to, from);
    const Transfer transfer(engine, *to, *from);
    return to->memory == XA_MEMORY_HOST ? transfer.download() : transfer.upload();
}

// cudaFreeHost waits for the copies that still use the ring.
void xa_cuda_close_relay(xa_engine* engine)
{
    xa_relay*& relay = device_of(engine).relay;
    if (!relay)
        return;
    if (relay->ring && !device_of(engine).is_lost) {
        cudaFreeHost(relay->ring);
        for (cudaEvent_t event : relay->crossed)
            if (event)
                cudaEventDestroy(event);
    }
    xa_free_aligned(relay);
    relay = nullptr;
}
