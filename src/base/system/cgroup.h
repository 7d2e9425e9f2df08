/* Linux's control groups. */
#ifndef PXL_BASE_SYSTEM_CGROUP_H
#define PXL_BASE_SYSTEM_CGROUP_H

/* The tightest CPU quota of its control group and of those above, in processors rounded up; INT_MAX
 * if there is none. `root` goes before every path, and is "" but in tests. */
int pxl_cpu_quota(const char *root);

#endif
