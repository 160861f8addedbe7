# The wrappers are plain C. cvarr.c stands in for their one file that needs OpenCV.
file(GLOB wrappers CONFIGURE_DEPENDS ${root}/src/opencv/cvarr/*.c)
add_fuzzer(cvarr cvarr.c ${wrappers})
