/* SPDX-License-Identifier: MIT */

#pragma once

/* Errors, memory, seeded chance and the report file. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Simulated time moves in ticks of 32 us, one byte on the air. */
#define TICKS_PER_SECOND 31250u
#define TICK_US          32u

enum {
    EXIT_FIRMWARE = 1, /* a node crashed, or --until was not met */
    EXIT_USAGE = 2,
};

extern uint64_t now_ticks;

__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format, ...);

/* Zeroed memory that lasts until the program ends. */
void *allocate(size_t size);

FILE *open_file(const char *path, const char *mode);

/* Reads a file of at most `limit` bytes to `out` and returns its size. */
size_t read_file(const char *path, uint8_t *out, size_t limit, const char *what);

/* Each user of chance has its own stream, so that one's draws do not move another's. */
typedef struct {
    uint64_t state;
} chance_t;

void chance_set_seed(uint64_t seed);
chance_t chance_new(void);
uint64_t chance_next(chance_t *chance);

/* The report is one JSON object a line. Without report_open() these do nothing. */
void report_open(const char *path);
void report_begin(const char *event, const char *node);
void report_number(const char *key, uint64_t value);
void report_text(const char *key, const char *text, size_t len);
void report_string(const char *key, const char *text);
void report_end(void);
