/* SPDX-License-Identifier: MIT */

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "linux.h"
#include "pqkem/board.h"

static const char *_path;
static int _file;
static uint32_t _size;

void storage_open(const char *path)
{
    struct stat status;

    _path = path;
    _file = open(path, O_RDWR | O_CLOEXEC);
    if (_file < 0 || fstat(_file, &status)) {
        err(EXIT_FAILURE, "%s", path);
    }
    /* Two programs with one image would be one device twice. */
    if (flock(_file, LOCK_EX | LOCK_NB)) {
        errx(EXIT_FAILURE, "%s: another program is using this image", path);
    }
    _size = status.st_size < UINT32_MAX ? status.st_size : UINT32_MAX;
}

uint32_t pqkem_storage_size(void)
{
    return _size;
}

void pqkem_storage_read(uint32_t at, void *out, size_t len)
{
    if (pread(_file, out, len, at) != (ssize_t)len) {
        errx(EXIT_FAILURE, "%s: cannot be read", _path);
    }
}

/* Reading back would only show the page cache, so a failure ends the program here. */
void pqkem_storage_write(uint32_t at, const void *in, size_t len)
{
    if (pwrite(_file, in, len, at) != (ssize_t)len || fdatasync(_file)) {
        err(EXIT_FAILURE, "%s", _path);
    }
}
