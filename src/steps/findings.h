/* What a step measures on its way, as properties for percent escapes. */
#ifndef PXL_STEPS_FINDINGS_H
#define PXL_STEPS_FINDINGS_H

#include "diff/distortion.h"
#include "steps/script.h"

/* Between the first two images of the list, under the settings. */
void pxl_script_measure(struct pxl_script *s, enum pxl_distortion_metric metric,
                        struct pxl_distortion *found);

/* Comes before `op` is applied. It measures only what some word of the script asks for. */
void pxl_script_note_findings(struct pxl_script *s, struct pxl_range range, const struct pxl_op *op,
                              const struct pxl_step_args *args);

/* Each stands for an enum pxl_distortion_metric. */
extern const struct pxl_keyword pxl_metrics[];

#endif
