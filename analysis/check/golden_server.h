/* Pythons that stay, so that a batch of runs imports NumPy, and whatever a golden needs, only once.
 * A worker sends its job over a socket that they share. One that crashes or hangs is not replaced:
 * the worker then starts a Python of its own, and so learns why. */
#pragma once

#include "analysis/run/request.h"
#include "analysis/run/worker.h"

/* Starts as {0}. */
typedef struct GoldenServers {
    ARRAY(Worker) pythons;
    int socket; /* the workers' end; 0 if there is none */
} GoldenServers;

/* If the request has a golden, starts `count` of them and tells the request. Stop them in either
 * case. */
bool golden_servers_start(GoldenServers *servers, Request *request, int count, AivError *error);

void golden_servers_stop(GoldenServers *servers);

/* In a worker: hands over the job, the tensors and where the reply is to go. */
enum { GOLDEN_FILES = 3 };
bool golden_servers_send(int socket, const int files[GOLDEN_FILES], double timeout_seconds);
