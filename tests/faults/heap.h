/* Watches the allocations that pixcl's own code makes, through the linker's --wrap. */
#ifndef TESTS_FAULTS_HEAP_H
#define TESTS_FAULTS_HEAP_H

/* Begins to count, and fails allocation number `failing`, from 1; or none for 0. */
void heap_watch(long failing);

/* Since then: the allocations asked for, and those that are not freed. */
long heap_allocations(void);
long heap_blocks(void);

/* Ends the watch, and returns heap_blocks(). */
long heap_unwatch(void);

#endif
