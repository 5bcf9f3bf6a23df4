#include "sim/stream/stream.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
Stream *stream_parse(const char *p, const char *t, size_t b, AivError *e) { aiv_refuse(e, "streams are not implemented"); return NULL; }
void stream_free(Stream *s) {}
bool stream_load_chip(const Stream *s, Chip *c, AivError *e) { return false; }
Launch *stream_launch(Stream *s, const Chip *c) { return NULL; }
void stream_reseed(Stream *s, uint64_t seed) {}
bool stream_set_input(Stream *s, const char *n, const AivTensorType *t, const Contents *c, AivError *e) { return false; }
bool stream_record(const Launch *l, const SimOptions *o, int64_t b, FILE *f, Outcome *u, AivError *e) { return aiv_refuse(e, "streams are not implemented"); }
