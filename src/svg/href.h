/* Links, and the pictures that feImage links to. */
#ifndef PXL_SVG_HREF_H
#define PXL_SVG_HREF_H

#include "graph/picture.h"
#include "svg/tree.h"

/* Opens a data URI, or a file at or below `folder` unless that is NULL. It refuses any other link,
 * and gives NULL if there is none. */
const pxl_picture *pxl_linked_picture(struct pxl_builder *b, const struct pxl_element *element,
                                      const char *folder);

/* The picture in a data URI, given without its "data:". */
pxl_picture pxl_load_data_uri(struct pxl_builder *b, const char *uri);

/* Whether an address is on the network, rather than a file's or a data URI. */
bool pxl_is_network_url(const char *address);

#endif
