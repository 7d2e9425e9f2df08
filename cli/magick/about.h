/* What programs ask ImageMagick about itself. These return the exit status. */
#ifndef CLI_MAGICK_ABOUT_H
#define CLI_MAGICK_ABOUT_H

int magick_print_version(void);
int magick_print_list(const char *kind);

#endif
