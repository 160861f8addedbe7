// A scene with what makes real pairs hard: slanted surfaces, fractions of a pixel, faint texture,
// thin objects, occlusion, noise and unequal exposure. It is made with integer arithmetic only.
// The checksums of stereo depend on it.
#ifndef XA_TEST_STEREO_ROOM_H
#define XA_TEST_STEREO_ROOM_H

#include "stereo/scenes.h"

enum { ROOM_DISPARITIES = 32 };

typedef struct stereo_room {
    stereo_pair pair; // 8-bit BGR
    xa_image truth;   // XA_I16: the left view's disparities, in sixteenths
    xa_image hidden;  // XA_U8: 1 where the right camera cannot see the left one's pixel
} stereo_room;

// A wall with `objects` discs, rings, boards and poles in front. The seed decides all else.
stereo_room make_room(fixture* f, int32_t width, int32_t height, int objects, uint32_t seed);

#endif
