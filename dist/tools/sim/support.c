/* SPDX-License-Identifier: MIT */

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

uint64_t now_ticks;

static chance_t _seeds;
static FILE *_report;

void fail(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fputs("pqkem sim: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(EXIT_USAGE);
}

void *allocate(size_t size)
{
    void *memory = calloc(1, size);

    if (!memory) {
        fail("out of memory");
    }
    return memory;
}

FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);

    if (!file) {
        fail("%s: %s", path, strerror(errno));
    }
    return file;
}

size_t read_file(const char *path, uint8_t *out, size_t limit, const char *what)
{
    FILE *file = open_file(path, "rb");
    size_t size = fread(out, 1, limit, file);

    if (ferror(file)) {
        fail("%s: %s", path, strerror(errno));
    }
    if (fgetc(file) != EOF) {
        fail("%s: larger than the %zu bytes of %s", path, limit, what);
    }
    fclose(file);
    return size;
}

void chance_set_seed(uint64_t seed)
{
    _seeds.state = seed;
}

chance_t chance_new(void)
{
    return (chance_t){ chance_next(&_seeds) };
}

/* SplitMix64 */
uint64_t chance_next(chance_t *chance)
{
    uint64_t z = chance->state += 0x9e3779b97f4a7c15u;

    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

void report_open(const char *path)
{
    _report = open_file(path, "w");
}

void report_begin(const char *event, const char *node)
{
    if (_report) {
        fprintf(_report, "{\"event\":\"%s\"", event);
    }
    report_number("us", now_ticks * TICK_US);
    report_string("node", node);
}

void report_number(const char *key, uint64_t value)
{
    if (_report) {
        fprintf(_report, ",\"%s\":%" PRIu64, key, value);
    }
}

void report_text(const char *key, const char *text, size_t len)
{
    if (!_report) {
        return;
    }
    fprintf(_report, ",\"%s\":\"", key);
    for (size_t i = 0; i < len; i++) {
        uint8_t c = text[i];
        bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
        fprintf(_report, plain ? "%c" : "\\u%04x", c);
    }
    fputc('"', _report);
}

void report_string(const char *key, const char *text)
{
    report_text(key, text, strlen(text));
}

void report_end(void)
{
    if (_report) {
        fputs("}\n", _report);
        fflush(_report);
    }
}
