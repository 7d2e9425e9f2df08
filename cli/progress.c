#include "progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli.h"

enum { BAR_WIDTH = 24, USUAL_COLUMNS = 80 };
static const double redraw_seconds = 0.1;

/* Guarded by standard error's own lock. */
static struct {
    size_t total, done;
    const char *unit;
    double started, drawn;
    bool on_terminal, showing;
} bar;

static void draw(void)
{
    char cells[BAR_WIDTH + 1] = "", line[160];
    for (size_t i = 0; i < BAR_WIDTH; i++)
        cells[i] = i * bar.total < bar.done * BAR_WIDTH ? '#' : '.';
    const int length = snprintf(line, sizeof line, "[%s] %zu/%zu", cells, bar.done, bar.total);
    if (bar.done) {
        const double rate = (double)bar.done / (pxl_now() - bar.started);
        const long left = (long)((double)(bar.total - bar.done) / rate);
        snprintf(line + length, sizeof line - (size_t)length, "  %.1f %s/s  %ld:%02ld:%02ld left",
                 rate, bar.unit, left / 3600, left / 60 % 60, left % 60);
    }
    /* A line that wrapped could not be drawn over. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1, line);
    bar.drawn = pxl_now();
    bar.showing = true;
}

void cli_progress_start(size_t total, const char *unit)
{
    flockfile(stderr);
    bar.total = total;
    bar.done = 0;
    bar.unit = unit;
    bar.started = pxl_now();
    bar.on_terminal = isatty(STDERR_FILENO);
    if (bar.on_terminal && total)
        draw();
    funlockfile(stderr);
}

void cli_progress_step(void)
{
    flockfile(stderr);
    bar.done++;
    if (bar.on_terminal && (!bar.showing || pxl_now() - bar.drawn >= redraw_seconds))
        draw();
    funlockfile(stderr);
}

void cli_progress_hide(void)
{
    flockfile(stderr);
    if (bar.showing)
        fputs("\r\033[K", stderr);
    bar.showing = false;
    funlockfile(stderr);
}
