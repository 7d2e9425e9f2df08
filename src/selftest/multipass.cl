/* One pass of the multipass check: to = sum + term. VARIANT is 0 for buffers, and 1 or 2 for image
 * objects read at integer or at float coordinates. */

#if VARIANT == 0

__kernel void run(__global const uchar4 *sum, __global const uchar4 *term, __global uchar4 *to)
{
    const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    to[i] = sum[i] + term[i];
}

#else

__constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void run(__read_only image2d_t sum, __read_only image2d_t term, __write_only image2d_t to)
{
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
#if VARIANT == 1
    const int2 at = pixel;
#else
    const float2 at = convert_float2(pixel);
#endif
    write_imagef(to, pixel, read_imagef(sum, nearest, at) + read_imagef(term, nearest, at));
}

#endif
