/* Intel's runtime for CPUs runs neighbouring work-items as one vector. When all of them skip a
 * branch, it may still make a load that they would have shared, from an address that it never
 * computed. Every kernel has such branches, so this hint turns its vectoriser off. */
#ifdef cl_intel_vec_len_hint
#define ITEM_BY_ITEM __attribute__((vec_type_hint(float4)))
#else
#define ITEM_BY_ITEM
#endif
