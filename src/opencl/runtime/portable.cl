// What lets a header of an operation's maths serve as OpenCL C. It begins every program.
#define uint8_t uchar
#define uint16_t ushort
#define int32_t int
#define uint32_t uint
#define uint64_t ulong

#define XA_INLINE static inline
